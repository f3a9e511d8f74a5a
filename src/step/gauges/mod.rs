//! Sums what the world's [gauges](crate::Gauge) measure. A world without gauges skips this, and has none of its buffers.
//!
//! The sums start at zero in each of the world's steps, and every internal step adds to them. So they hold also the
//! contacts that ended within the step, and nothing of them has to last in a snapshot.
//!
//! **Loads.** A manifold's impulse in this internal step, P, is the growth of its [running total](crate::step::totals).
//! It gives B the angular impulse r × P + C about its centre, where r is B's arm, and A the opposite with its own arm.
//! The couple C comes from twist, from rolling resistance and from uneven loads on the points. The solver keeps only the
//! last substep's, which is scaled by P·n over that substep's normal impulse. That is exact under a steady load, and
//! for a single point without twist or rolling. P·n also goes to the triangle, if A is a mesh.
//!
//! **Flow.** Each dynamic body adds its mass times the part of its shift that lies in the region. Divided by the region's
//! length along an axis, that is the mass which has crossed a section, averaged over all sections.
//!
//! **Contents** are summed between steps, when they are read.
//!
//! In a batch every world has the same gauges, and sums of its own.

pub mod cpu;
pub mod gpu;

use super::Stage;
use crate::gpu::constants;

/// It comes after the last checkpoint that can fail, so that a replay adds nothing twice; and before the ended impulses,
/// whose twin replaces the running totals.
pub static STAGE: Stage = Stage {
    name: "gauges",
    timed_as: "integrate",
    declarations: &[CONSTANTS, gpu::CONSTANTS, gpu::RECORDS, gpu::DECLARATIONS],
    first_guess: |_| Vec::new(),
    gpu: gpu::dispatch,
    cpu: cpu::run,
};

constants! { CONSTANTS:
    /// A region has this many copies of each sum, so that a whole device does not queue at one address. The host adds
    /// them up. The twin uses only the first.
    REGION_STRIPES: u32 = 16;
    /// In each stripe: mass times distance, along each axis.
    FLOW_SUMS: u32 = 3;
    /// In each stripe: the count, the mass, the cubes of the radii times their shares, and the momentum.
    CONTENT_SUMS: u32 = 6;
}
