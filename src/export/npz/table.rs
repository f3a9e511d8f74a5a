//! Arrays of one length, whose rows arrive frame by frame and are written world by world.

use std::collections::HashMap;
use std::io::{self, Read, Seek, Write};
use std::path::Path;

use zip::write::{SimpleFileOptions, ZipWriter};

use super::npy_header;
use crate::export::spool::Spool;
use crate::output::OutputFile;

/// A name, a NumPy type and a number of columns.
pub type Array = (&'static str, &'static str, u64);
/// Stands for NumPy's Unicode type. Its spool holds indices into [`Names`], as `u32`.
pub const TEXT: &str = "text";

/// The most bytes that are held in memory while the worlds are put in order.
const GROUP_BYTES: u64 = 32 << 20;
/// Fills a world that has fewer rows than another. Repeated, it is −1 as an integer, and NaN as a float.
const FILLER: u8 = 0xff;

/// Every distinct text, with its index.
#[derive(Default)]
pub struct Names(HashMap<String, u32>);

impl Names {
    pub fn index_of(&mut self, text: &str) -> u32 {
        let next = self.0.len() as u32;
        self.0.get(text).copied().unwrap_or_else(|| *self.0.entry(text.into()).or_insert(next))
    }

    /// By index, each one's code points.
    pub fn into_list(self) -> Vec<Vec<u32>> {
        let mut list = vec![Vec::new(); self.0.len()];
        self.0.into_iter().for_each(|(text, index)| list[index as usize] = text.chars().map(u32::from).collect());
        list
    }
}

pub struct Table<const N: usize> {
    arrays: [Array; N],
    spools: Box<[Spool; N]>,
    /// How many rows each world added in each frame: frame after frame.
    counts: Vec<u32>,
}

impl<const N: usize> Table<N> {
    pub fn beside(path: &Path, arrays: [Array; N]) -> io::Result<Self> {
        let spools = (0..N).map(|_| Spool::beside(path)).collect::<io::Result<Box<[Spool]>>>()?;
        let spools = spools.try_into().unwrap_or_else(|_| unreachable!("there is a spool for each array"));
        Ok(Self { arrays, spools, counts: Vec::new() })
    }

    /// Every world must call it once a frame, in order, and push so many rows to each array.
    pub fn add(&mut self, rows: usize) -> &mut [Spool; N] {
        self.counts.push(rows as u32);
        &mut self.spools
    }

    /// `worlds` is `None` for a lone world, whose arrays have no such axis.
    pub fn write(self, zip: &mut ZipWriter<OutputFile>, worlds: Option<usize>, names: &[Vec<u32>]) -> io::Result<()> {
        let layout = Layout::new(&self.counts, worlds.unwrap_or(1));
        for ((name, dtype, columns), spool) in self.arrays.into_iter().zip(*self.spools) {
            let axes = worlds.map(|worlds| worlds as u64).into_iter().chain([layout.longest]);
            let axes = axes.chain((columns > 1).then_some(columns)).map(|axis| axis.to_string()).collect::<Vec<_>>();
            let shape = format!("({}{})", axes.join(", "), if axes.len() == 1 { "," } else { "" });
            zip.start_file(format!("{name}.npy"), SimpleFileOptions::default().large_file(true))?;
            if dtype == TEXT {
                let mut indices = Vec::new();
                layout.regroup(spool.into_reader()?, 4, FILLER, &mut indices, GROUP_BYTES)?;
                write_texts(zip, &shape, &indices, names)?;
            } else {
                zip.write_all(&npy_header(dtype, &shape))?;
                let row_bytes = columns * if dtype.ends_with('8') { 8 } else { 1 };
                let filler = if dtype == "|b1" { 0 } else { FILLER };
                layout.regroup(spool.into_reader()?, row_bytes, filler, zip, GROUP_BYTES)?;
            }
        }
        Ok(())
    }
}

/// NumPy pads each text to the longest. A filler is the empty text.
fn write_texts(file: &mut impl Write, shape: &str, indices: &[u8], names: &[Vec<u32>]) -> io::Result<()> {
    let text = |index: &[u8; 4]| names.get(u32::from_le_bytes(*index) as usize).map_or(&[][..], Vec::as_slice);
    let texts = || indices.as_chunks().0.iter().map(text);
    let mut padded = vec![0_u32; texts().map(<[_]>::len).fold(1, usize::max)];
    file.write_all(&npy_header(&format!("<U{}", padded.len()), shape))?;
    for text in texts() {
        padded.fill(0);
        padded[..text.len()].copy_from_slice(text);
        file.write_all(bytemuck::cast_slice(&padded))?;
    }
    Ok(())
}

/// Where each world's rows lie in a spool.
struct Layout<'a> {
    counts: &'a [u32],
    /// By world.
    lengths: Vec<u64>,
    longest: u64,
}

impl<'a> Layout<'a> {
    fn new(counts: &'a [u32], worlds: usize) -> Self {
        let mut lengths = vec![0; worlds];
        (0..worlds).cycle().zip(counts).for_each(|(world, &count)| lengths[world] += u64::from(count));
        Self { counts, longest: lengths.iter().copied().max().unwrap_or(0), lengths }
    }

    /// Writes one world's rows after another's, each filled up to the longest.
    ///
    /// A seek for each world in each frame would be slow for small worlds. So it goes through the frames once for each
    /// *group* of worlds. The first of a group is written at once, and the others wait in memory.
    fn regroup(
        &self,
        mut spool: impl Read + Seek,
        row_bytes: u64,
        filler: u8,
        file: &mut impl Write,
        group_bytes: u64,
    ) -> io::Result<()> {
        let worlds = self.lengths.len();
        let bytes = |counts: &[u32]| row_bytes * counts.iter().map(|&count| u64::from(count)).sum::<u64>();
        let group_size = 1 + (group_bytes / (self.longest * row_bytes).max(1)) as usize;
        // For each frame, where its rows begin that have not been read yet.
        let starts = self.counts.chunks(worlds).scan(0, |end, frame| Some(std::mem::replace(end, *end + bytes(frame))));
        let (mut starts, mut position): (Vec<u64>, u64) = (starts.collect(), 0);
        for first in (0..worlds).step_by(group_size) {
            let group = first..worlds.min(first + group_size);
            let mut waiting = vec![Vec::new(); group.len()];
            for (frame, start) in self.counts.chunks(worlds).zip(&mut starts) {
                spool.seek_relative(*start as i64 - position as i64)?;
                for (world, own) in group.clone().zip(&mut waiting) {
                    let mut rows = spool.by_ref().take(row_bytes * u64::from(frame[world]));
                    *start += if world == first { io::copy(&mut rows, file)? } else { io::copy(&mut rows, own)? };
                }
                position = *start;
            }
            for (world, own) in group.zip(waiting) {
                file.write_all(&own)?;
                io::copy(&mut io::repeat(filler).take(row_bytes * (self.longest - self.lengths[world])), file)?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn worlds_are_put_in_order_and_filled_whatever_the_groups() {
        let layout = Layout::new(&[2, 1, 0, 1, 1, 1], 3);
        for group_bytes in [0, 6, 1000] {
            let mut file = Vec::new();
            layout.regroup(io::Cursor::new("a1a2b1a3b2c1"), 2, b'-', &mut file, group_bytes).unwrap();
            assert_eq!(file, b"a1a2a3b1b2--c1----");
        }
    }
}
