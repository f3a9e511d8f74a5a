//! A sphere against a box or a sphere, by distance, swept over the step.

use glam::DVec3;

use super::pair::Pair;
use super::patch::Patch;

/// The normal and the gap with B advanced by `time` steps. A sphere is a box of no size, rounded.
fn measure(pair: &Pair, time: f64) -> (DVec3, f64) {
    let (rounding, core) = (pair.a.rounding() + pair.b.rounding(), pair.a.half - pair.a.rounding());
    let local = pair.a.axes.transpose() * (pair.offset + pair.motion * time);
    let outside = local - local.clamp(-core, core);
    let distance = outside.length();
    if distance > 1e-9 {
        return (pair.a.axes * outside / distance, distance - rounding);
    }
    let depths = local.abs() - core;
    let k = depths.max_position();
    (if pair.a.is_round() { DVec3::Y } else { pair.a.axes.col(k) * local[k].signum() }, depths[k] - rounding)
}

pub fn collide(pair: &Pair) -> Option<Patch> {
    let (mut normal, mut gap) = measure(pair, 0.0);
    if gap > pair.margin {
        return None;
    }
    let approaching = |(normal, gap): (DVec3, f64)| normal.dot(pair.motion) < 0.0 && gap > -pair.slop;
    let mut time = 0.0;
    if approaching((normal, gap)) {
        // At the closest approach the normal is across the path, so a near miss is not deflected.
        let (mut early, mut late) = (0.0, 2.0);
        for _ in 0..16 {
            let middle = (early + late) / 2.0;
            if approaching(measure(pair, middle)) { early = middle } else { late = middle }
        }
        if measure(pair, late).1 > -pair.slop {
            time = late;
            (normal, gap) = measure(pair, time);
        } else {
            // A real hit: Newton's method finds the first touch from the near side.
            for _ in 0..4 {
                let closing = -normal.dot(pair.motion);
                if gap > 1e-5 && closing > 0.0 {
                    time = (time + gap / closing).min(1.0);
                    (normal, gap) = measure(pair, time);
                }
            }
        }
    }
    let contact = (-normal * pair.b.rounding(), gap - normal.dot(pair.motion) * time);
    Patch::new(normal, pair.offset + pair.motion * time, [contact])
}
