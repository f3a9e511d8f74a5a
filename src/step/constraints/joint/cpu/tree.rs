//! The exact solve of a tree of joints.
//!
//! *Factoring* goes from the leaves. Φ starts as each body's 6 × 6 inverse mass. A joint's block is N = Σ J·Φ·Jᵀ + c
//! over its two bodies, and its upper body has the response G = Φ·Jᵀ. Holding the joint's rows then leaves that body
//! with Φ − G·N⁻¹·Gᵀ.
//!
//! A *solve* goes up, finding each joint's impulses as if nothing above it pushed, and then down, taking off what the
//! pushes from above make needless. Terms that are not held are relaxed on the way up, one after another.
//!
//! Held terms must stay within their bounds. If one does not, the solve is taken back to where the first left them, and
//! the tree is factored again without it. This is an active-set method, cut short.

use super::algebra::{Matrix, Spatial, Symmetric};
use super::member::Member;
use super::rows::{BoundedRow, Work, residual};
use crate::model::joint::state::JointRole;
use crate::step::constraints::joint::{LEAST_HELD_TRAVEL, LEAST_PIVOT, MAX_BLOCKS, PIVOT_DAMPING};

/// A joint's part of the factors.
#[derive(Clone)]
pub struct Factor {
    /// N, swept on the held rows, and G, pivoted with it.
    block: Symmetric,
    response: Matrix,
    /// 1 in each held row.
    held: Spatial,
    /// Of the rows' impulses, in the latest solve.
    changes: Spatial,
}

impl Default for Factor {
    fn default() -> Self {
        Self { block: Symmetric::ZERO, response: Matrix::ZERO, held: Spatial::default(), changes: Spatial::default() }
    }
}

/// Which of a substep's solves it is.
#[derive(Clone, Copy, PartialEq)]
pub enum Solve {
    /// It warm-starts and factors.
    First,
    Middle,
    /// This one and the first factor again if they find that other terms should be held.
    Last,
}

pub struct Tree<'a> {
    /// From the leaves to the root.
    pub joints: &'a mut [Work],
    pub factors: &'a mut [Factor],
    pub members: &'a mut [Member],
    /// The index that `members` begins at.
    pub first_member: usize,
    pub h: f64,
}

/// The first held term to reach a bound, and the share of the solve at which it does.
#[derive(Clone, Copy)]
struct Block {
    share: f64,
    joint: usize,
    row: usize,
    bound: f64,
}

impl BoundedRow {
    /// The stiffest of the terms that are between their bounds and strong enough.
    fn wanted(&self, own: f64, h: f64, admits_bounded: bool) -> Option<usize> {
        let candidates = self.terms.iter().enumerate().filter(|(_, term)| {
            let is_strong = (term.high - term.low) * own * h > LEAST_HELD_TRAVEL;
            term.is_unbounded() || admits_bounded && is_strong && term.low < term.impulse && term.impulse < term.high
        });
        candidates.min_by(|a, b| a.1.compliance_at(own).total_cmp(&b.1.compliance_at(own))).map(|(index, _)| index)
    }

    /// Has each other term of a held row take what it should from the held one, which changes no velocity. Returns the
    /// held term's residual.
    fn exchange(&mut self, held: usize, speed: f64, curvature: f64, own: f64) -> f64 {
        let firmness = self.terms[held].compliance_at(own);
        let error = |row: &Self| residual(&row.terms[held], held, speed, curvature, firmness);
        // The row's speed once the held term has acted, and the most by which a unit of impulse can change that.
        let (settled, inverse_mass) =
            (speed - error(self) * own / (own + firmness), firmness.min(own) + PIVOT_DAMPING * own);
        for index in (0..3).filter(|&index| index != held) {
            let (term, holder) = (&self.terms[index], &self.terms[held]);
            let compliance = term.compliance_at(own);
            let step = -residual(term, index, settled, curvature, compliance) / (inverse_mass + compliance);
            let impulse = term.within_bounds(term.impulse + step);
            let (wanted, before) = (holder.impulse - (impulse - term.impulse), holder.impulse);
            let allowed = holder.within_bounds(wanted);
            self.terms[index].impulse = if allowed == wanted { impulse } else { term.impulse + (before - allowed) };
            self.terms[held].impulse = allowed;
        }
        error(self)
    }
}

impl Tree<'_> {
    pub fn solve(&mut self, which: Solve) {
        if which == Solve::First {
            (0..self.joints.len()).for_each(|index| _ = self.apply(index, self.joints[index].rows.total()));
        }
        let (mut blocks, mut must_factor, mut may_admit) = (0, which == Solve::First, which != Solve::Middle);
        loop {
            if must_factor {
                self.factor(blocks < MAX_BLOCKS);
            }
            self.up();
            match self.down(false) {
                Some(block) if blocks < MAX_BLOCKS => {
                    self.take_back(block);
                    blocks += 1;
                }
                _ if may_admit && self.wants_other_terms() => {}
                _ => return,
            }
            (must_factor, may_admit) = (true, false);
        }
    }

    /// Keeps the held rows' speeds as they were at these velocities, by impulses that are not stored.
    pub fn bounce(&mut self, settled: &[Spatial]) {
        for index in 0..self.joints.len() {
            let sides = self.sides(index);
            let gains = sides.map(|side| self.members[side].velocity - settled[side] + self.members[side].change);
            let errors = self.joints[index].rows.jacobian.speeds(gains) * self.factors[index].held;
            self.pass_up(index, errors, self.factors[index].block.times(errors), Spatial::default());
        }
        self.down(true);
    }

    #[inline]
    fn sides(&self, index: usize) -> [usize; 2] {
        self.joints[index].members.map(|member| member - self.first_member)
    }

    /// The side whose body is nearer the root.
    #[inline]
    fn upper(&self, index: usize) -> usize {
        if let JointRole::InTree(link) = self.joints[index].role { link.upper } else { 0 }
    }

    /// Returns what each body got.
    #[inline]
    fn apply(&mut self, index: usize, impulses: Spatial) -> [Spatial; 2] {
        let (wrenches, [a, b]) = (self.joints[index].rows.jacobian.wrenches(impulses), self.sides(index));
        self.members[a].accelerate(wrenches[0]);
        self.members[b].accelerate(wrenches[1]);
        wrenches
    }

    fn wants_other_terms(&self) -> bool {
        let differs = |work: &Work, row: &BoundedRow| row.held != row.wanted(work.rows.own[row.row], self.h, true);
        self.joints.iter().any(|work| work.rows.bounded.iter().any(|row| differs(work, row)))
    }

    fn factor(&mut self, admits_bounded: bool) {
        self.members.iter_mut().for_each(|member| member.articulated = member.inverse_mass_matrix());
        for index in 0..self.joints.len() {
            let (sides, upper) = (self.sides(index), self.upper(index));
            let Work { rows, compliance, .. } = &mut self.joints[index];
            let (mut held, mut diagonal) = (rows.locked, Spatial::default());
            for bounded in &mut rows.bounded {
                let own = rows.own[bounded.row];
                bounded.held = bounded.wanted(own, self.h, admits_bounded);
                if let Some(term) = bounded.held {
                    (held[bounded.row], diagonal[bounded.row]) =
                        (1.0, bounded.terms[term].compliance_at(own) + PIVOT_DAMPING * own);
                }
            }
            let below = rows.jacobian.couple(1 - upper, &self.members[sides[1 - upper]].articulated).1;
            let mobility = &mut self.members[sides[upper]].articulated;
            let (mut response, above) = rows.jacobian.couple(upper, mobility);
            let mut block = below.plus(&above).plus(compliance).plus_diagonal(diagonal);
            for row in 0..6 {
                let acts = held[row] != 0.0 && rows.own[row] > 0.0;
                match acts.then(|| block.sweep(row, LEAST_PIVOT * rows.own[row])).flatten() {
                    Some((weights, scale)) => mobility.downdate(response.pivot(row, weights) * scale),
                    None => held[row] = 0.0,
                }
            }
            rows.bounded.iter_mut().filter(|bounded| held[bounded.row] == 0.0).for_each(|bounded| bounded.held = None);
            self.factors[index] = Factor { block, response, held, changes: Spatial::default() };
        }
    }

    fn up(&mut self) {
        for index in 0..self.joints.len() {
            let velocities = self.sides(index).map(|side| self.members[side].velocity + self.members[side].change);
            let (Work { rows, compliance, .. }, factor) = (&mut self.joints[index], &self.factors[index]);
            let speeds = rows.jacobian.speeds(velocities);
            let mut errors =
                (speeds + rows.curvature + rows.bias + compliance.times(rows.impulses)) * rows.locked * factor.held;
            for bounded in &mut rows.bounded {
                let (row, Some(held)) = (bounded.row, bounded.held) else { continue };
                errors[row] = bounded.exchange(held, speeds[row], rows.curvature[row], rows.own[row]);
            }
            // In the held rows this is the change of impulse. In the others it is the speed which that takes away.
            let (mut solution, mut relaxed) = (factor.block.times(errors), Spatial::default());
            for bounded in rows.bounded.iter_mut().filter(|bounded| bounded.held.is_none()) {
                let (row, own, column) = (bounded.row, rows.own[bounded.row], factor.block.column(bounded.row));
                let inverse_mass = column[row].max(PIVOT_DAMPING * own);
                for (index, term) in
                    bounded.terms.iter_mut().enumerate().filter(|(_, term)| own > 0.0 && term.low < term.high)
                {
                    let (speed, compliance) =
                        (speeds[row] - solution[row] + inverse_mass * relaxed[row], term.compliance_at(own));
                    let error = residual(term, index, speed, rows.curvature[row], compliance);
                    let impulse = term.within_bounds(term.impulse - error / (inverse_mass + compliance));
                    relaxed[row] += impulse - std::mem::replace(&mut term.impulse, impulse);
                }
                solution = solution - column * relaxed[row];
            }
            self.pass_up(index, errors, solution, relaxed);
        }
    }

    /// Hands a joint's upper body the change of velocity that its impulses make, and clears that of its lower body.
    #[inline]
    fn pass_up(&mut self, index: usize, errors: Spatial, solution: Spatial, relaxed: Spatial) {
        let (sides, upper) = (self.sides(index), self.upper(index));
        let factor = &mut self.factors[index];
        factor.changes = solution * factor.held + relaxed;
        self.members[sides[upper]].change += factor.response.times(relaxed - errors);
        self.members[sides[1 - upper]].change = Spatial::default();
    }

    /// Applies all of the solve, and returns the first bound that it has passed. A bounce has none, and stores nothing.
    fn down(&mut self, is_bounce: bool) -> Option<Block> {
        let (last, mut first) = (self.joints.len() - 1, None::<Block>);
        let root = self.sides(last)[self.upper(last)];
        (self.members[root].change, self.members[root].push) = Default::default();
        for index in (0..=last).rev() {
            let (sides, upper) = (self.sides(index), self.upper(index));
            let factor = &mut self.factors[index];
            factor.changes =
                factor.changes - factor.response.transposed_times(self.members[sides[upper]].push) * factor.held;
            let (changes, held) = (factor.changes, factor.held);
            let wrenches = self.apply(index, changes);
            self.members[sides[upper]].push += wrenches[upper];
            self.members[sides[1 - upper]].push = wrenches[1 - upper];
            let Work { rows, total_impulse, .. } = &mut self.joints[index];
            if is_bounce {
                *total_impulse += rows.jacobian.in_world(changes);
                continue;
            }
            rows.impulses += changes * held * rows.locked;
            for bounded in &mut rows.bounded {
                let (row, Some(held)) = (bounded.row, bounded.held) else { continue };
                let (term, change) = (&mut bounded.terms[held], changes[row]);
                let (before, bound) = (term.impulse, term.within_bounds(term.impulse + change));
                term.impulse += change;
                if term.impulse < term.low || term.impulse > term.high {
                    let share = ((bound - before) / change).max(0.0);
                    first =
                        first.filter(|first| first.share <= share).or(Some(Block { share, joint: index, row, bound }));
                }
            }
        }
        first
    }

    fn take_back(&mut self, block: Block) {
        for index in 0..self.joints.len() {
            let excess = self.factors[index].changes * self.factors[index].held * (block.share - 1.0);
            self.apply(index, excess);
            let rows = &mut self.joints[index].rows;
            rows.impulses += excess * rows.locked;
            for bounded in &mut rows.bounded {
                let (row, Some(held)) = (bounded.row, bounded.held) else { continue };
                let (term, blocks) = (&mut bounded.terms[held], (index, row) == (block.joint, block.row));
                term.impulse = if blocks { block.bound } else { term.within_bounds(term.impulse + excess[row]) };
            }
        }
    }
}
