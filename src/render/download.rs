//! A texture on its way to the host.

use crate::gpu::Download;
use crate::{Gpu, Result};

pub(super) struct TextureDownload {
    gpu: Gpu,
    download: Download,
    row_bytes: usize,
    row_stride: usize,
}

impl TextureDownload {
    /// Submits the encoder, with a copy of the texture after whatever it holds.
    pub fn submit(gpu: &Gpu, mut encoder: wgpu::CommandEncoder, texture: &wgpu::Texture) -> Self {
        let row_bytes = texture.width() * texture.format().block_copy_size(None).expect("a colour format");
        let row_stride = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row_stride), rows_per_image: None };
        let bytes = u64::from(row_stride) * u64::from(texture.height());
        let download = Download::record(gpu, &mut encoder, bytes, |encoder, buffer| {
            encoder.copy_texture_to_buffer(
                texture.as_image_copy(),
                wgpu::TexelCopyBufferInfo { buffer, layout },
                texture.size(),
            );
        });
        gpu.queue().submit([encoder.finish()]);
        Self { gpu: gpu.clone(), download, row_bytes: row_bytes as usize, row_stride: row_stride as usize }
    }

    /// The texels, row after row, once they have arrived. Polling also reports a pass that the device refused, whose
    /// blank texture must not pass for a picture.
    pub fn try_take(&mut self) -> Result<Option<Vec<u8>>> {
        self.gpu.poll()?;
        self.download.has_arrived()?.then(|| self.read()).transpose()
    }

    pub async fn wait(&mut self) -> Result<Vec<u8>> {
        self.download.arrival(&self.gpu).await?;
        self.read()
    }

    fn read(&self) -> Result<Vec<u8>> {
        Ok(self.download.read()?.chunks(self.row_stride).map(|row| &row[..self.row_bytes]).collect::<Vec<_>>().concat())
    }
}
