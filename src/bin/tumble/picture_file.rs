//! Writes pictures as a PNG, a numbered sequence of them, or an animated GIF.

use std::io::Write;
use std::path::{Path, PathBuf};

use crate::failure::{Failure, Outcome};
use crate::output_file::{OutputFile, extension_of, write_failure};

/// Browsers slow a frame that is shorter than this right down. In hundredths of a second.
const SHORTEST_GIF_FRAME: f64 = 2.0;

pub struct PictureFile {
    path: PathBuf,
    size: [u32; 2],
    frames: u64,
    format: Format,
}

enum Format {
    Still,
    Sequence { digits: usize },
    Animation { encoder: gif::Encoder<OutputFile>, hundredths_a_frame: f64 },
}

/// How many frames a film will have, and how long each lasts, s.
#[derive(Clone, Copy)]
pub struct Film {
    pub frames: u64,
    pub interval: f64,
}

impl PictureFile {
    /// Refuses a bad path at once, so that it costs the user no time.
    pub fn create(path: &Path, size: [u32; 2], film: Option<Film>) -> Outcome<Self> {
        let format = match (extension_of(path).as_str(), film) {
            ("png", None) => Format::Still,
            ("png", Some(film)) => Format::Sequence { digits: film.frames.to_string().len().max(4) },
            ("gif", _) => {
                let start = |file| {
                    let mut encoder = gif::Encoder::new(file, size[0] as u16, size[1] as u16, &[])?;
                    encoder.set_repeat(gif::Repeat::Infinite).map(|()| encoder)
                };
                let encoder = start(OutputFile::create(path)?).map_err(|error| write_failure(path, error))?;
                let hundredths_a_frame = film.map_or(0.0, |film| 100.0 * film.interval).max(SHORTEST_GIF_FRAME);
                Format::Animation { encoder, hundredths_a_frame }
            }
            _ => {
                return Err(Failure::BadInput(format!(
                    "--out {}: end a picture's name with .png or .gif",
                    path.display()
                )));
            }
        };
        let file = Self { path: path.into(), size, frames: 0, format };
        OutputFile::create(&file.path_of(0)).map(|_| file)
    }

    /// Takes RGBA pixels.
    pub fn add(&mut self, mut pixels: Vec<u8>) -> Outcome {
        if let Format::Animation { encoder, hundredths_a_frame } = &mut self.format {
            // The palette is learnt from every nth pixel. Too few of them, and small bodies lose their colours.
            let stride = (self.size[0] * self.size[1] / 100_000).clamp(1, 30) as i32;
            let mut frame = gif::Frame::from_rgba_speed(self.size[0] as u16, self.size[1] as u16, &mut pixels, stride);
            // Rounding each frame's end, not its length, keeps the film in time.
            let [start, end] = [0, 1].map(|more| ((self.frames + more) as f64 * *hundredths_a_frame).round());
            frame.delay = (end - start) as u16;
            encoder.write_frame(&frame).map_err(|error| write_failure(&self.path, error))?;
        } else {
            write_png(&self.path_of(self.frames), self.size, &pixels)?;
        }
        self.frames += 1;
        Ok(())
    }

    /// Returns the files that were written.
    pub fn finish(self) -> Outcome<Vec<PathBuf>> {
        match self.format {
            Format::Animation { encoder, .. } => {
                encoder.into_inner().map_err(|error| write_failure(&self.path, error))?.commit()?;
                Ok(vec![self.path])
            }
            _ => Ok((0..self.frames).map(|frame| self.path_of(frame)).collect()),
        }
    }

    fn path_of(&self, frame: u64) -> PathBuf {
        let Format::Sequence { digits } = self.format else { return self.path.clone() };
        let mut name = self.path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{frame:0digits$}."));
        name.push(self.path.extension().unwrap_or_default());
        self.path.with_file_name(name)
    }
}

/// Takes RGBA pixels. Pictures are opaque, so the file has no alpha.
pub fn write_png(path: &Path, [width, height]: [u32; 2], pixels: &[u8]) -> Outcome {
    let mut file = OutputFile::create(path)?;
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    let write = || {
        let mut writer = encoder.write_header()?;
        let mut stream = writer.stream_writer()?;
        for row in pixels.chunks(4 * width as usize) {
            stream.write_all(&row.chunks(4).flat_map(|pixel| &pixel[..3]).copied().collect::<Vec<_>>())?;
        }
        stream.finish()?;
        writer.finish()
    };
    write().map_err(|error| write_failure(path, error))?;
    file.commit()
}

/// The first of `stem-1.extension`, `stem-2.extension`, … that is free, for a file that the user did not name.
pub fn unused_path(stem: &str, extension: &str) -> PathBuf {
    let mut paths = (1..).map(|number| PathBuf::from(format!("{stem}-{number}.{extension}")));
    paths.find(|path| path.symlink_metadata().is_err()).expect("the numbers have no end")
}
