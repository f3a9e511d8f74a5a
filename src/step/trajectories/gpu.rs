//! The list of velocities that is uploaded with each internal step.

use glam::Vec3;
use wgpu::BufferUsages;

use crate::gpu::{Buffer, Dispatch, Recorder, WORKGROUP, declare, records, upload};
use crate::model::Result;
use crate::model::command::StepParams;
use crate::model::course::{Course, Courses};

pub const KERNEL: &str = "trajectories/drive";

records! { RECORDS:
    /// A kinematic body's velocities for one internal step.
    DrivenVelocity {
        linear: Vec3, slot: u32, angular: Vec3,
        /// 1 if it may begin to move later in the world's step.
        moves_soon: u32,
    }
}

declare! { DECLARATIONS:
    static DRIVEN_VELOCITIES: Buffer = Buffer::per_command::<DrivenVelocity>("driven_velocities");
}

/// It comes before the step's first checkpoint, which must know whether anything moves.
pub fn record(recorder: &mut Recorder, courses: &Courses, params: &StepParams) -> Result<()> {
    if courses.is_empty() {
        return Ok(());
    }
    let driven = |course: &Course| {
        let (linear, angular) = course.velocities(params.time, params.dt);
        // Looking further than one step ahead covers the rounding of the internal steps' times.
        let moves_soon = (params.is_first && course.may_move(params.time, 2.0 * params.whole_dt)).into();
        DrivenVelocity { linear: linear.as_vec3(), slot: course.slot, angular: angular.as_vec3(), moves_soon }
    };
    let list = upload(recorder.gpu, &courses.iter().map(driven).collect::<Vec<_>>(), BufferUsages::STORAGE)?;
    let workgroups = (courses.len() as u32).div_ceil(WORKGROUP);
    recorder.run(&[Dispatch::workgroups(KERNEL, workgroups)], &[(&DRIVEN_VELOCITIES, &list)]);
    Ok(())
}
