//! The class that Python's `Worlds` wraps.

use std::path::PathBuf;
use std::time::Instant;

use numpy::{Element, PyArray1, PyReadonlyArray1};
use parking_lot::FairMutex;
use pyo3::prelude::*;
use serde_json::json;
use tumble::run::RunOptions;
use tumble::{JointAxis, Snapshot};

use crate::calls::{Failure, Outcome, SIGNAL_INTERVAL, call, until_interrupted};
use crate::device;
use crate::picture::Look;
use crate::subject::{Chosen, Subject};

type Indices<'py> = PyReadonlyArray1<'py, usize>;
/// The ids of some bodies or joints, and those among them that were chosen by name.
type Picks<'py> = (Indices<'py>, Indices<'py>);
type Values<'py> = PyReadonlyArray1<'py, f64>;
type Table<'py, T = f64> = PyResult<Bound<'py, PyArray1<T>>>;

/// The lock is only ever waited for without the GIL, so the two cannot deadlock. It is fair, so that a thread in a long
/// `step` lets the others in.
#[pyclass(frozen, module = "tumble._native")]
pub struct Worlds(FairMutex<Subject>);

/// From a dictionary with a key for each field.
fn run_options(keys: &Bound<'_, PyAny>) -> PyResult<RunOptions> {
    let mut options = RunOptions::default();
    macro_rules! take {
        ($($field:ident)*) => { $(options.$field = keys.get_item(stringify!($field))?.extract()?;)* };
    }
    take!(steps until_settled out every measure measure_every save checkpoint_every);
    Ok(options)
}

/// Once the GIL is released, another thread could write to the array itself.
fn copy<T: Element + Copy>(array: &PyReadonlyArray1<'_, T>) -> PyResult<Vec<T>> {
    Ok(array.as_slice()?.to_vec())
}

fn chosen((ids, named): &Picks<'_>) -> PyResult<Chosen> {
    Ok(Chosen { ids: copy(ids)?, named: copy(named)? })
}

fn joint_axis(name: Option<&str>) -> Outcome<Option<JointAxis>> {
    const NAMES: [&str; 6] = ["x", "y", "z", "rx", "ry", "rz"];
    let Some(name) = name else { return Ok(None) };
    let mut axes = NAMES.into_iter().zip(JointAxis::LINEAR.into_iter().chain(JointAxis::ANGULAR));
    let unknown = || Failure::bad_input(format!("axis is {name:?}: use one of {NAMES:?}"));
    axes.find(|&(known, _)| known == name).map(|(_, axis)| Some(axis)).ok_or_else(unknown)
}

impl Worlds {
    pub fn new(subject: Subject) -> Self {
        Self(FairMutex::new(subject))
    }

    fn with<T: Send>(&self, py: Python<'_>, work: impl FnOnce(&mut Subject) -> Outcome<T> + Send) -> PyResult<T> {
        call(py, || work(&mut self.0.lock()))
    }

    /// The array takes over the vector's memory.
    fn table<'py, T: Element>(
        &self,
        py: Python<'py>,
        worlds: &Indices,
        read: impl FnOnce(&mut Subject, &[usize]) -> Outcome<Vec<T>> + Send,
    ) -> Table<'py, T> {
        let worlds = copy(worlds)?;
        Ok(PyArray1::from_vec(py, self.with(py, |subject| read(subject, &worlds))?))
    }
}

#[pymethods]
impl Worlds {
    #[staticmethod]
    fn restore(
        py: Python<'_>,
        snapshot: &[u8],
        world: Option<usize>,
        copies: Option<usize>,
        backend: &str,
    ) -> PyResult<Self> {
        call(py, || {
            let snapshot = world.into_iter().try_fold(Snapshot::from_bytes(snapshot)?, Snapshot::into_world)?;
            Ok(Self::new(Subject::restore(&snapshot, copies, device::builder(backend)?)?))
        })
    }

    fn batch_size(&self, py: Python<'_>) -> PyResult<Option<usize>> {
        self.with(py, |subject| Ok(if let Subject::Batch(batch) = subject { Some(batch.world_count()) } else { None }))
    }

    /// That of each world of a batch. A lone world has none.
    fn slot_count(&self, py: Python<'_>) -> PyResult<usize> {
        self.with(py, |subject| Ok(if let Subject::Batch(batch) = subject { batch.slot_count() } else { 0 }))
    }

    fn adapter(&self, py: Python<'_>) -> PyResult<Option<String>> {
        self.with(py, |subject| Ok(subject.common().gpu().map(|gpu| gpu.name())))
    }

    fn clock(&self, py: Python<'_>) -> PyResult<(u64, f64, f64)> {
        self.with(py, |subject| {
            let world = subject.common();
            Ok((world.step_count(), world.time(), world.settings().dt))
        })
    }

    fn tuning_warning(&self, py: Python<'_>) -> PyResult<Option<String>> {
        self.with(py, |subject| Ok(subject.common().tuning().warning))
    }

    fn bodies(&self, py: Python<'_>) -> PyResult<Vec<(u64, String)>> {
        self.with(py, |subject| Ok(subject.bodies()))
    }

    fn joints(&self, py: Python<'_>) -> PyResult<Vec<(u64, String)>> {
        self.with(py, |subject| Ok(subject.joints()?))
    }

    fn step(&self, py: Python<'_>, most: u64) -> PyResult<u64> {
        self.with(py, |subject| {
            let (start, mut done) = (Instant::now(), 0);
            while done < most && (done == 0 || start.elapsed() < SIGNAL_INTERVAL) {
                subject.step()?;
                done += 1;
            }
            Ok(done)
        })
    }

    fn wait(&self, py: Python<'_>) -> PyResult<()> {
        self.with(py, |subject| Ok(subject.wait()?))
    }

    fn reset(&self, py: Python<'_>, worlds: Indices<'_>) -> PyResult<()> {
        let worlds = copy(&worlds)?;
        self.with(py, |subject| match subject {
            Subject::Batch(batch) => Ok(batch.reset(worlds)?),
            Subject::Lone(_) => Err(Failure::bad_input("a lone world is reset by building it again")),
        })
    }

    fn read<'py>(&self, py: Python<'py>, what: &str, worlds: Indices<'py>, picks: Picks<'py>) -> Table<'py> {
        let ids = chosen(&picks)?;
        self.table(py, &worlds, |subject, worlds| match what {
            "states" => subject.states(worlds, &ids),
            "joint_states" => subject.joint_states(worlds, &ids.ids),
            "contact_forces" => subject.contact_forces(worlds, &ids),
            "masses" => subject.masses(worlds, &ids),
            "materials" => subject.coefficients(worlds, &ids),
            _ => Err(Failure::bad_input(format!("there is no table {what:?} to read"))),
        })
    }

    fn write(
        &self,
        py: Python<'_>,
        what: &str,
        worlds: Indices<'_>,
        picks: Picks<'_>,
        table: Values<'_>,
    ) -> PyResult<()> {
        let (worlds, ids, table) = (copy(&worlds)?, chosen(&picks)?, copy(&table)?);
        self.with(py, |subject| match what {
            "poses" => subject.set_poses(&worlds, &ids, &table),
            "velocities" => subject.set_velocities(&worlds, &ids, &table),
            "forces" => subject.apply_forces(&worlds, &ids, &table),
            "masses" => subject.set_masses(&worlds, &ids, &table),
            "coefficients" => subject.set_coefficients(&worlds, &ids, &table),
            _ => Err(Failure::bad_input(format!("there is no table {what:?} to write"))),
        })
    }

    fn motors<'py>(&self, py: Python<'py>, worlds: Indices<'py>, ids: Indices<'py>, axis: Option<&str>) -> Table<'py> {
        let ids = copy(&ids)?;
        self.table(py, &worlds, |subject, worlds| subject.motors(worlds, &ids, joint_axis(axis)?))
    }

    fn set_motors(
        &self,
        py: Python<'_>,
        worlds: Indices<'_>,
        ids: Indices<'_>,
        axis: Option<&str>,
        table: Values<'_>,
    ) -> PyResult<()> {
        let (worlds, ids, table) = (copy(&worlds)?, copy(&ids)?, copy(&table)?);
        self.with(py, |subject| subject.set_motors(&worlds, &ids, joint_axis(axis)?, &table))
    }

    fn poses<'py>(&self, py: Python<'py>, worlds: Indices<'py>) -> Table<'py, f32> {
        self.table(py, &worlds, Subject::poses)
    }

    fn copy_pose_buffer<'py>(&self, py: Python<'py>) -> Table<'py, u8> {
        Ok(PyArray1::from_vec(py, self.with(py, |subject| Ok(crate::yardstick::copy_pose_buffer(subject.common())?))?))
    }

    fn occupants<'py>(
        &self,
        py: Python<'py>,
        worlds: Indices<'py>,
        picks: Picks<'py>,
    ) -> PyResult<(Vec<i64>, Vec<String>)> {
        let (worlds, ids) = (copy(&worlds)?, chosen(&picks)?);
        self.with(py, |subject| subject.occupants(&worlds, &ids))
    }

    fn flow<'py>(&self, py: Python<'py>, worlds: Indices<'py>) -> Table<'py, i64> {
        self.table(py, &worlds, Subject::flow)
    }

    fn breaks<'py>(&self, py: Python<'py>, worlds: Indices<'py>) -> Table<'py, i64> {
        self.table(py, &worlds, Subject::breaks)
    }

    fn contacts<'py>(&self, py: Python<'py>, worlds: Indices<'py>) -> Table<'py> {
        self.table(py, &worlds, Subject::contacts)
    }

    fn cast_rays<'py>(&self, py: Python<'py>, worlds: Indices<'py>, rays: Values<'py>, mask: u32) -> Table<'py> {
        let rays = copy(&rays)?;
        self.table(py, &worlds, |subject, worlds| subject.cast_rays(worlds, &rays, mask))
    }

    fn picture<'py>(&self, py: Python<'py>, worlds: Indices<'py>, look: Look) -> Table<'py, u8> {
        self.table(py, &worlds, |subject, worlds| subject.picture(worlds, &look))
    }

    fn film(
        &self,
        py: Python<'_>,
        worlds: Indices<'_>,
        look: Look,
        path: PathBuf,
        steps: u64,
        every: Option<u64>,
    ) -> PyResult<Vec<PathBuf>> {
        let worlds = copy(&worlds)?;
        self.with(py, |subject| subject.film(&worlds, &look, path, steps, every))
    }

    fn take_events<'py>(&self, py: Python<'py>) -> Table<'py> {
        Ok(PyArray1::from_vec(py, self.with(py, Subject::take_events)?))
    }

    fn take_measurements<'py>(&self, py: Python<'py>) -> PyResult<(Vec<String>, Bound<'py, PyArray1<f64>>)> {
        let (headings, rows) = self.with(py, Subject::take_measurements)?;
        Ok((headings, PyArray1::from_vec(py, rows)))
    }

    fn failures(&self, py: Python<'_>) -> PyResult<Vec<(usize, String)>> {
        self.with(py, Subject::failures)
    }

    fn snapshot(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        self.with(py, |subject| Ok(subject.snapshot()?.to_bytes()))
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        self.with(py, |subject| Ok(subject.snapshot()?.save(path)?))
    }

    fn run(&self, py: Python<'_>, name: &str, options: &Bound<'_, PyAny>) -> PyResult<String> {
        let run = run_options(options)?.to_run(name);
        self.with(py, |subject| {
            let summary = until_interrupted(|go_on| match subject {
                Subject::Batch(batch) => Ok(run.execute_batch(batch, go_on)?),
                Subject::Lone(lone) => {
                    // Samples of earlier steps do not belong in this run's files.
                    lone.gather_samples()?;
                    Ok(run.execute(&mut lone.simulation, go_on)?)
                }
            })?;
            Ok(json!(summary).to_string())
        })
    }
}
