//! One row for each body in each frame.

use std::fmt::Write;
use std::io;
use std::path::Path;

use super::{Format, Frame, spreadsheet_text, state_numbers};
use crate::output::{Draft, OutputFile};

const HEADER: &str = "step,time,id,name,px,py,pz,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz";

pub struct Csv {
    rows: csv::Writer<OutputFile>,
    field: String,
    has_header: bool,
}

impl Csv {
    pub fn new(file: OutputFile) -> Self {
        Self { rows: csv::Writer::from_writer(file), field: String::new(), has_header: false }
    }

    fn put(&mut self, value: std::fmt::Arguments) -> io::Result<()> {
        self.field.clear();
        self.field.write_fmt(value).map_err(io::Error::other)?;
        Ok(self.rows.write_field(&self.field)?)
    }

    fn add_rows(&mut self, frame: &Frame) -> io::Result<()> {
        for (body, state) in &frame.bodies {
            self.put(format_args!("{}", frame.step))?;
            self.put(format_args!("{:?}", frame.time))?;
            self.put(format_args!("{}", state.handle.id()))?;
            self.put(format_args!("{}", spreadsheet_text(&body.name)))?;
            // The debug form is the shortest that reads back to the same bits.
            state_numbers(state).try_for_each(|number| self.put(format_args!("{number:?}")))?;
            if let Some(world) = frame.world {
                self.put(format_args!("{world}"))?;
            }
            self.rows.write_record(None::<&[u8]>)?;
        }
        Ok(())
    }
}

impl Format for Csv {
    fn frame(&mut self, worlds: &[Frame]) -> io::Result<()> {
        if !std::mem::replace(&mut self.has_header, true) {
            self.rows.write_record(HEADER.split(',').chain(worlds[0].world.map(|_| "world")))?;
        }
        worlds.iter().try_for_each(|frame| self.add_rows(frame))
    }

    fn holds_joints(&self) -> bool {
        false
    }

    fn finish(self: Box<Self>, path: &Path) -> io::Result<Vec<Draft>> {
        let file = self.rows.into_inner().map_err(|failure| failure.into_error())?;
        Ok(vec![file.close()?.bound_for(path)])
    }
}
