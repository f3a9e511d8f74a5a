//! Block Jacobi with mass splitting, soft contacts and Chebyshev momentum. docs/solver.md has the formulas.

mod bodies;
mod row;
mod settle;
mod sweep;

use glam::DVec3;
use rayon::prelude::*;

pub use bodies::{Mover, inverse_inertia};

use super::Reference;
use super::adjacency::Graph;
use super::sleep::Wakefulness;
use crate::model::command::StepParams;
use crate::model::constants::{BOUNCE_SWEEPS, SWEEPS};
use row::Row;

/// What the solve leaves for one body's integration.
#[derive(Clone, Copy, Default)]
pub struct Outcome {
    pub mover: Mover,
    pub lift: DVec3,
    pub load: f64,
    pub degree: u32,
    pub overlapped: bool,
    pub tangled: bool,
}

/// Below this many items a pass is not worth spreading over threads.
const GRAIN: usize = 512;

struct Solver<'a> {
    graph: &'a Graph,
    movers: Vec<Mover>,
    rows: Vec<Row>,
}

impl Solver<'_> {
    /// A pass over the manifolds, then a gather over the bodies.
    fn pass(&mut self, visit: impl Fn(&mut Row, [&Mover; 2]) + Sync) {
        self.visit(visit);
        self.gather();
    }

    fn visit(&mut self, visit: impl Fn(&mut Row, [&Mover; 2]) + Sync) {
        self.rows.par_iter_mut().with_min_len(GRAIN).for_each(|row| visit(row, row.movers(&self.movers)));
    }

    fn gather(&mut self) {
        let Self { graph, movers, rows } = self;
        movers.par_iter_mut().enumerate().with_min_len(GRAIN).for_each(|(body, mover)| {
            mover.gather(graph.of(body).map(|(row, side)| &rows[row].wrenches[side]));
        });
    }
}

impl Reference {
    /// By body slot.
    pub(super) fn solve(&mut self, graph: &Graph, marks: &[Wakefulness], params: &StepParams) -> Vec<Outcome> {
        let h = params.dt / f64::from(params.substeps);
        let mut movers = vec![Mover::default(); marks.len()];
        for (slot, props, motion) in self.bodies() {
            movers[slot] = Mover::new(props, motion, marks[slot].awake, graph.of(slot).len(), params);
        }
        let rows = graph.active.par_iter().with_min_len(GRAIN).map(|&index| {
            let manifold = &self.manifolds[index];
            let second = self.colliders[manifold.key[1] as usize].as_ref().expect("manifolds hold live colliders");
            Row::new(manifold, manifold.bodies.map(|body| self.body(body)), &second.piece, &movers, params.dt)
        });
        let mut solver = Solver { graph, rows: rows.collect(), movers };

        for _ in 0..params.substeps {
            solver.visit(|row, movers| row.warm_start(movers, h));
            solver.movers.iter_mut().for_each(Mover::kick);
            solver.gather();
            for sweep in 1..=SWEEPS {
                solver.pass(|row, movers| row.sweep(movers, sweep, h));
            }
            solver.rows.iter_mut().for_each(Row::tally);
            solver.movers.iter_mut().for_each(|mover| mover.drift(h));
        }
        if params.uses.bounce {
            for sweep in 0..BOUNCE_SWEEPS {
                solver.pass(|row, movers| {
                    if sweep == 0 {
                        row.aim_bounce(movers, params, h);
                    }
                    row.bounce(movers, h);
                });
            }
        }

        self.step_impulses = vec![None; self.manifolds.len()];
        for (&index, row) in graph.active.iter().zip(&solver.rows) {
            row.store(&mut self.manifolds[index]);
            self.step_impulses[index] = Some(row.step_impulse());
        }
        self.settle(&solver, params.dt)
    }
}
