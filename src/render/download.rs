//! A texture on its way to the host.

use std::sync::mpsc::{Receiver, channel};

use crate::{Error, Gpu, Result};

pub(super) struct Download {
    gpu: Gpu,
    buffer: wgpu::Buffer,
    mapped: Receiver<Result<(), wgpu::BufferAsyncError>>,
    row_bytes: usize,
    row_stride: usize,
}

impl Download {
    /// Submits the encoder, with a copy of the texture after whatever it holds.
    pub fn submit(gpu: &Gpu, mut encoder: wgpu::CommandEncoder, texture: &wgpu::Texture) -> Self {
        let row_bytes = texture.width() * texture.format().block_copy_size(None).expect("a colour format");
        let row_stride = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = gpu.device().create_buffer(&wgpu::BufferDescriptor {
            label: Some("picture"),
            size: u64::from(row_stride) * u64::from(texture.height()),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row_stride), rows_per_image: None };
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        let (sender, mapped) = channel();
        // Nobody is listening if the download was dropped.
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        gpu.queue().submit([encoder.finish()]);
        Self { gpu: gpu.clone(), buffer, mapped, row_bytes: row_bytes as usize, row_stride: row_stride as usize }
    }

    /// The texels, row after row, once they have arrived.
    pub fn try_take(&self) -> Result<Option<Vec<u8>>> {
        self.gpu.device().poll(wgpu::PollType::Poll).map_err(device_error)?;
        self.mapped.try_recv().ok().map(|mapped| self.read(mapped)).transpose()
    }

    pub fn wait(&self) -> Result<Vec<u8>> {
        self.gpu.device().poll(wgpu::PollType::wait_indefinitely()).map_err(device_error)?;
        self.read(self.mapped.recv().map_err(device_error)?)
    }

    fn read(&self, mapped: Result<(), wgpu::BufferAsyncError>) -> Result<Vec<u8>> {
        // A pass that the device refused leaves a blank texture, which must not pass for a picture.
        self.gpu.health()?;
        mapped.map_err(device_error)?;
        let bytes = self.buffer.get_mapped_range(..).map_err(device_error)?;
        Ok(bytes.chunks(self.row_stride).map(|row| &row[..self.row_bytes]).collect::<Vec<_>>().concat())
    }
}

fn device_error(error: impl std::fmt::Display) -> Error {
    Error::Device(format!("a picture could not be read back ({error})"))
}
