//! Finds pairs by sorting and sweeping: another algorithm than the GPU's grid, so that it checks it.

use glam::DVec3;
use rayon::prelude::*;

use super::Reference;
use super::bounds::Placed;
use crate::model::command::Fault;
use crate::model::constants::MAX_OWNED_PAIRS;

struct Interval {
    min: DVec3,
    max: DVec3,
    collider: u32,
}

impl Reference {
    /// The colliders that may meet and whose swept boxes overlap: the lower slot first, in ascending order.
    pub fn find_pairs(&self, placed: &[Option<Placed>]) -> Result<Vec<[u32; 2]>, Fault> {
        let live = (0..).zip(placed).filter_map(|(collider, placed)| Some((collider, placed.as_ref()?)));
        let mut boxes: Vec<Interval> =
            live.map(|(collider, p)| Interval { min: p.min, max: p.max, collider }).collect();
        let axis = widest_axis(&boxes);
        boxes.par_sort_unstable_by(|a, b| a.min[axis].total_cmp(&b.min[axis]).then(a.collider.cmp(&b.collider)));
        let body_of = |interval: &Interval| placed[interval.collider as usize].as_ref().map_or(0, |p| p.body);

        let found = boxes.par_iter().enumerate().map(|(index, this)| {
            let (mut pairs, mut owned) = (Vec::new(), 0);
            let end = this.max[axis];
            for other in boxes[index + 1..].iter().take_while(|other| other.min[axis] <= end) {
                let overlap = (this.min.cmple(other.max) & other.min.cmple(this.max)).all();
                if overlap && self.may_meet(body_of(this), body_of(other)) {
                    pairs.push([this.collider.min(other.collider), this.collider.max(other.collider)]);
                    owned +=
                        u32::from(2.0 * (other.max - other.min).max_element() >= (this.max - this.min).max_element());
                    if owned > MAX_OWNED_PAIRS {
                        return Err(body_of(this));
                    }
                }
            }
            Ok(pairs)
        });
        let mut pairs = found.collect::<Result<Vec<_>, u32>>().map_err(Fault::Crowded)?.concat();
        pairs.par_sort_unstable();
        Ok(pairs)
    }

    fn may_meet(&self, a: u32, b: u32) -> bool {
        let (first, second) = (self.body(a).0, self.body(b).0);
        a != b && (first.is_dynamic() || second.is_dynamic()) && first.groups.meets(second.groups)
    }
}

/// The axis along which the boxes' centres spread most.
fn widest_axis(boxes: &[Interval]) -> usize {
    let centres = || boxes.iter().map(|interval| (interval.min + interval.max) / 2.0);
    let mean = centres().sum::<DVec3>() / boxes.len().max(1) as f64;
    centres().map(|centre| (centre - mean).abs()).sum::<DVec3>().max_position()
}
