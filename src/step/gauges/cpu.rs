//! The twin of `shaders/gauges/`. It adds in key order and in slot order.

use glam::DVec3;

use super::{CONTENT_SUMS, FLOW_SUMS, REGION_STRIPES};
use crate::model::command::Fault;
use crate::model::gauge::{GaugeList, GaugeQuery, GaugeReply};
use crate::model::state::{Manifold, tangents};
use crate::step::common::TINY;
use crate::step::common::cpu::{CpuState, CpuStep};
use crate::step::events::cpu::step_impulse;

#[derive(Clone, Default)]
pub struct Gauges {
    list: GaugeList,
    pub sums: Vec<f64>,
}

/// Replaces the gauges, and sums the contacts that the last step left.
pub fn replace(state: &mut CpuState, list: GaugeList) {
    state.gauges = Gauges { sums: vec![0.0; list.sum_count as usize], list };
    for (index, manifold) in state.contacts.manifolds.iter().enumerate() {
        state.gauges.add_contact(manifold, || step_impulse(&state.contacts, index));
    }
}

pub fn run(step: &mut CpuStep) -> Result<(), Fault> {
    if step.gauges.sums.is_empty() {
        return Ok(());
    }
    let mut gauges = std::mem::take(step.gauges);
    if step.params.is_first {
        gauges.sums.fill(0.0);
    }
    if !gauges.list.bodies.is_empty() {
        let totals = if step.params.is_first { &[][..] } else { &step.contacts.totals };
        let mut earlier = step.successors().zip(totals).filter_map(|((_, new), &total)| Some((new?, total))).peekable();
        for (index, manifold) in step.contacts.manifolds.iter().enumerate() {
            let before = earlier.next_if(|&(new, _)| new == index).map_or(DVec3::ZERO, |(_, total)| total);
            gauges.add_contact(manifold, || step_impulse(step.contacts, index) - before);
        }
    }
    for (index, region) in gauges.list.regions.iter().enumerate() {
        let mut carried = DVec3::ZERO;
        for (slot, body, motion) in step.bodies.at(&step.visited).filter(|&(slot, ..)| step.wake[slot].awake) {
            let (corners, shift) =
                (region.map(|corner| corner - motion.position.point()), step.solver_bodies[slot].shift);
            carried += shift * (share_of_path(corners, shift) / body.inverse_mass);
        }
        add_vector(&mut gauges.sums, index as u32 * REGION_STRIPES * FLOW_SUMS, carried);
    }
    *step.gauges = gauges;
    Ok(())
}

impl Gauges {
    /// `impulse` gives what B has received.
    fn add_contact(&mut self, manifold: &Manifold, impulse: impl Fn() -> DVec3) {
        for (side, sign) in [(0, -1.0), (1, 1.0)] {
            let Ok(found) = self.list.bodies.binary_search_by_key(&manifold.bodies[side], |body| body.slot) else {
                continue;
            };
            let (body, impulse) = (&self.list.bodies[found], impulse());
            let normal_impulse = impulse.dot(manifold.normal);
            let angular = manifold.arms[side].cross(impulse) + couple(manifold, normal_impulse);
            add_vector(&mut self.sums, body.first_sum, sign * impulse);
            add_vector(&mut self.sums, body.first_sum + 3, sign * angular);
            if side == 0 && (manifold.key[2] as usize) < body.triangle_sums.len() {
                self.sums[(body.triangle_sums.start + manifold.key[2]) as usize] += normal_impulse;
            }
        }
    }
}

fn add_vector(sums: &mut [f64], first: u32, vector: DVec3) {
    sums[first as usize..].iter_mut().zip(vector.to_array()).for_each(|(sum, term)| *sum += term);
}

/// The angular impulse about the friction centre that comes with this normal impulse.
fn couple(manifold: &Manifold, normal_impulse: f64) -> DVec3 {
    let (impulses, [first, second]) = (manifold.normal_impulses, tangents(manifold.normal));
    let stored = first * (impulses.dot(manifold.points_y) + manifold.rolling_impulses.x)
        + second * (manifold.rolling_impulses.y - impulses.dot(manifold.points_x))
        + manifold.normal * manifold.friction_impulses.z;
    stored / impulses.element_sum().max(TINY) * normal_impulse
}

/// The share of the line from the origin to `shift` that lies between the corners.
fn share_of_path([low, high]: [DVec3; 2], shift: DVec3) -> f64 {
    let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
    for axis in 0..3 {
        let (least, most) = (shift[axis].min(0.0), shift[axis].max(0.0));
        if most < low[axis] || least >= high[axis] {
            return 0.0;
        }
        if most - least > TINY {
            let [a, b] = [low, high].map(|corner| corner[axis].clamp(least, most) / shift[axis]);
            (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
        }
    }
    (leaves - enters).max(0.0)
}

/// The share of a ball at the origin that lies between the corners. It is exact unless faces of two axes cut the ball.
fn share_of_ball([low, high]: [DVec3; 2], radius: f64) -> f64 {
    let below = |corner: DVec3| {
        let height = (corner / radius).clamp(DVec3::NEG_ONE, DVec3::ONE);
        height * (3.0 - height * height) / 4.0
    };
    (below(high) - below(low)).element_product()
}

/// `radii` are by slot.
pub fn contents(state: &CpuState, regions: &[[DVec3; 2]], radii: &[f64]) -> Vec<f64> {
    let per_region = (REGION_STRIPES * CONTENT_SUMS) as usize;
    let mut contents = vec![0.0; regions.len() * per_region];
    for (region, sums) in regions.iter().zip(contents.chunks_mut(per_region)) {
        for (slot, body, motion) in state.bodies.iter().filter(|(_, body, _)| body.is_dynamic()) {
            let ([low, high], radius) = (region.map(|corner| corner - motion.position.point()), radii[slot]);
            sums[2] += radius * radius * radius * share_of_ball([low, high], radius);
            if low.max_element() <= 0.0 && high.min_element() > 0.0 {
                sums[0] += 1.0;
                sums[1] += body.inverse_mass.recip();
                add_vector(sums, 3, motion.velocity / body.inverse_mass);
            }
        }
    }
    contents
}

pub fn answer(state: &CpuState, query: &GaugeQuery) -> GaugeReply {
    GaugeReply {
        sums: query.sums.iter().cloned().flatten().map(|index| state.gauges.sums[index as usize]).collect(),
        centres: query.centres.iter().map(|&slot| state.bodies.motions[slot as usize].position.point()).collect(),
        contents: contents(state, &query.regions, &query.radii),
    }
}
