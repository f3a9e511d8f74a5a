//! A run's measurements over time, as CSV files and plots.

mod chart;

use std::io::Write;
use std::path::{Path, PathBuf};

use crate::export::spreadsheet_text;
use crate::output::{self, Draft, OutputFile, extension_of, write_failure};
use crate::scene::{Column, Quantity, Sample, Simulation};
use crate::{Batch, Error, Result};

/// The mean of some steps, with the number and the time of the last.
#[derive(Clone)]
struct Row {
    step: u64,
    time: f64,
    values: Vec<f64>,
}

enum Sink {
    Table(Box<csv::Writer<OutputFile>>),
    /// It is drawn at the end, from these rows.
    Plot(OutputFile, Vec<Row>),
}

pub struct Series {
    files: Vec<(PathBuf, Sink)>,
    /// A row ends at each step whose number is a multiple of this.
    every: u64,
    columns: Vec<Column>,
    /// For each world, the row that is not yet full, and its columns' weights so far.
    open: Vec<Option<(Row, Vec<f64>)>>,
    /// Whether rows end with their world.
    is_of_batch: bool,
    last_step: Option<u64>,
}

impl Series {
    /// The extension chooses each format. A bad path is refused at once.
    pub fn create(paths: &[PathBuf], every: u64) -> Result<Self> {
        let open = |path: &PathBuf| match extension_of(path).as_str() {
            "csv" => Ok(Sink::Table(Box::new(csv::Writer::from_writer(OutputFile::create(path)?)))),
            "svg" => Ok(Sink::Plot(OutputFile::create(path)?, Vec::new())),
            _ => Err(Error::file(path, None, "end the name with .csv for a table of measurements, or .svg for a plot")),
        };
        let files = paths.iter().map(|path| Ok((path.clone(), open(path)?))).collect::<Result<_>>()?;
        Ok(Self { files, every, columns: Vec::new(), open: vec![None], is_of_batch: false, last_step: None })
    }

    /// It comes before the first step.
    pub fn begin(&mut self, simulation: &mut Simulation) -> Result<()> {
        if self.files.is_empty() {
            return Ok(());
        }
        self.write_headings(simulation.columns())?;
        simulation.keep_samples();
        Ok(())
    }

    /// Likewise. A table gets a row for each world.
    pub fn begin_batch(&mut self, batch: &mut Batch) -> Result<()> {
        if let Some((path, _)) = self.files.iter().find(|(_, sink)| matches!(sink, Sink::Plot(..))) {
            return Err(Error::file(path, None, "can plot only one world: write a batch's measurements as .csv"));
        }
        if self.files.is_empty() {
            return Ok(());
        }
        (self.open, self.is_of_batch) = (vec![None; batch.world_count()], true);
        self.write_headings(batch.columns())?;
        batch.keep_samples();
        Ok(())
    }

    fn write_headings(&mut self, columns: &[Column]) -> Result<()> {
        if let Some((path, _)) = self.files.first().filter(|_| columns.is_empty()) {
            let problem = "would be empty, since the scene measures nothing: add a [[measure]] to its file";
            return Err(Error::file(path, None, problem));
        }
        self.columns = columns.into();
        let headings = self.columns.iter().map(|column| spreadsheet_text(&column.heading()).into_owned());
        let headings: Vec<String> = ["step".into(), "time".into()]
            .into_iter()
            .chain(headings)
            .chain(self.is_of_batch.then(|| "world".into()))
            .collect();
        self.write_record(&headings)
    }

    /// Adds the samples that have arrived.
    pub fn take_from(&mut self, simulation: &mut Simulation) -> Result<()> {
        if self.files.is_empty() {
            return Ok(());
        }
        simulation.take_samples()?.into_iter().try_for_each(|sample| self.add(0, sample))
    }

    /// Likewise.
    pub fn take_from_batch(&mut self, batch: &mut Batch) -> Result<()> {
        if self.files.is_empty() {
            return Ok(());
        }
        let mut samples = batch.take_samples()?.into_iter().flat_map(|step| step.into_iter().enumerate());
        samples.try_for_each(|(world, sample)| self.add(world, sample))
    }

    fn add(&mut self, world: usize, Sample { step, time, values, weights }: Sample) -> Result<()> {
        let zeros = || vec![0.0; values.len()];
        let (row, totals) = self.open[world].get_or_insert_with(|| (Row { step, time, values: zeros() }, zeros()));
        (row.step, row.time, self.last_step) = (step, time, Some(step));
        for (index, column) in self.columns.iter().enumerate() {
            totals[index] += weights[index];
            if column.quantity == Quantity::Passed {
                row.values[index] = values[index];
            } else if weights[index] > 0.0 {
                // A running mean, so that one step's value, or a constant one, keeps its bits.
                row.values[index] += (values[index] - row.values[index]) * (weights[index] / totals[index]);
            }
        }
        if step.is_multiple_of(self.every) { self.end_row(world) } else { Ok(()) }
    }

    fn end_row(&mut self, world: usize) -> Result<()> {
        let Some((row, _)) = self.open[world].take() else { return Ok(()) };
        for (_, sink) in &mut self.files {
            if let Sink::Plot(_, rows) = sink {
                rows.push(row.clone());
            }
        }
        // The debug form is the shortest that reads back to the same bits.
        let numbers = [row.time].into_iter().chain(row.values).map(|number| format!("{number:?}"));
        let world = self.is_of_batch.then(|| world.to_string());
        self.write_record(&[row.step.to_string()].into_iter().chain(numbers).chain(world).collect::<Vec<_>>())
    }

    fn write_record(&mut self, fields: &[String]) -> Result<()> {
        self.files.iter_mut().try_for_each(|(path, sink)| match sink {
            Sink::Table(table) => table.write_record(fields).map_err(|error| write_failure(path, error)),
            Sink::Plot(..) => Ok(()),
        })
    }

    /// Of the latest sample.
    pub fn last_step(&self) -> Option<u64> {
        self.last_step
    }

    /// `title` heads the plots.
    pub fn into_drafts(mut self, title: &str) -> Result<Vec<Draft>> {
        (0..self.open.len()).try_for_each(|world| self.end_row(world))?;
        let close = |path: &Path, sink| match sink {
            Sink::Table(table) => {
                Ok(table.into_inner().map_err(|failure| failure.into_error())?.close()?.bound_for(path))
            }
            Sink::Plot(mut file, rows) => {
                file.write_all(chart::svg(title, &self.columns, &rows, self.every).as_bytes())?;
                Ok::<_, std::io::Error>(file.close()?.bound_for(path))
            }
        };
        self.files
            .into_iter()
            .map(|(path, sink)| close(&path, sink).map_err(|error| write_failure(&path, error)))
            .collect()
    }

    /// As [`Exports::finish_partial`](crate::export::Exports::finish_partial).
    pub fn finish_partial(mut self, title: &str) -> Result<Vec<PathBuf>> {
        for (path, _) in &mut self.files {
            *path = output::partial_path(path, |path| vec![path.into()]);
        }
        let paths = self.files.iter().map(|(path, _)| path.clone()).collect();
        output::commit(self.into_drafts(title)?).map(|()| paths)
    }
}
