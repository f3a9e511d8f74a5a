//! Between the model's f64 data and the GPU's records. What came from the GPU goes back with the same bits.

use bytemuck::Zeroable;
use glam::{DQuat, DVec3, IVec3, UVec4, Vec3, Vec4};

use super::constants::*;
use super::records;
use crate::model::command::{BodyEdit, Collider, Touch};
use crate::model::piece::Form;
use crate::model::state::{Manifold, Motion, Place, Props};
use crate::model::{BodyKind, Ray};

fn narrow(rotation: DQuat) -> Vec4 {
    rotation.as_quat().into()
}

fn widen(rotation: Vec4) -> DQuat {
    DQuat::from_vec4(rotation.as_dvec4())
}

fn place(cell: IVec3, offset: Vec3) -> Place {
    Place { cell, offset: offset.as_dvec3() }
}

fn props(props: &Props) -> records::Props {
    records::Props {
        inverse_moments: props.inverse_moments.as_vec3(),
        inverse_mass: props.inverse_mass as f32,
        principal: narrow(props.principal),
        centre: props.centre.as_vec3(),
        radius: props.radius as f32,
        force: props.force.as_vec3(),
        linear_damping: props.linear_damping as f32,
        torque: props.torque.as_vec3(),
        angular_damping: props.angular_damping as f32,
        friction: props.material.friction as f32,
        restitution: props.material.restitution as f32,
        rolling_resistance: props.material.rolling_resistance as f32,
        thickness: props.thickness as f32,
        kind: match props.kind {
            BodyKind::Dynamic => KIND_DYNAMIC,
            BodyKind::Static => KIND_STATIC,
            BodyKind::Kinematic => KIND_KINEMATIC,
        },
        sensor: props.sensor.into(),
        member: props.groups.member,
        mask: props.groups.mask,
    }
}

pub fn body_edit(edit: &BodyEdit) -> records::BodyEdit {
    let (origin, rotation) = edit.pose.unwrap_or_default();
    let (velocity, spin) = edit.velocity.unwrap_or_default();
    // Only kinematic bodies have targets, and only dynamic ones are pushed, so they share a point.
    let target = edit.target.filter(|_| edit.props.is_some_and(|props| props.kind == BodyKind::Kinematic));
    let (point, target_rotation, target_rate) = target.unwrap_or((edit.pivot, DQuat::IDENTITY, 0.0));
    let changes = [(BORN, edit.born), (SETS_POSE, edit.pose.is_some()), (SETS_VELOCITY, edit.velocity.is_some())];
    records::BodyEdit {
        props: edit.props.as_ref().map_or(Zeroable::zeroed(), props),
        cell: origin.cell,
        slot: edit.slot,
        offset: origin.offset.as_vec3(),
        changes: bits(changes),
        rotation: narrow(rotation),
        velocity: velocity.as_vec3(),
        flags: edit.flags,
        spin: spin.as_vec3(),
        target_rate: target_rate as f32,
        point_cell: point.cell,
        point_offset: point.offset.as_vec3(),
        impulse: edit.impulse[0].as_vec3(),
        impulse_moment: edit.impulse[1].as_vec3(),
        force: edit.force[0].as_vec3(),
        force_moment: edit.force[1].as_vec3(),
        target_rotation: narrow(target_rotation),
        ..Zeroable::zeroed()
    }
}

/// The union of the bits that are marked true.
pub fn bits(marked: impl IntoIterator<Item = (u32, bool)>) -> u32 {
    marked.into_iter().filter(|&(_, set)| set).fold(0, |all, (bit, _)| all | bit)
}

/// `data` is the address of its geometry.
pub fn collider(slot: u32, collider: Option<&Collider>, data: u32) -> records::Collider {
    let Some(Collider { body, piece }) = collider else { return records::Collider { slot, ..Zeroable::zeroed() } };
    records::Collider {
        centre: piece.centre.as_vec3(),
        body: *body,
        rotation: narrow(piece.rotation),
        half_size: piece.half.as_vec3(),
        radius: piece.radius() as f32,
        form: match piece.form {
            Form::Plane => FORM_PLANE,
            Form::Patch(..) => FORM_PATCH,
            Form::Box => FORM_BOX,
            Form::Hull(_) => FORM_HULL,
            Form::Cylinder => FORM_CYLINDER,
            Form::Capsule => FORM_CAPSULE,
            Form::Sphere => FORM_SPHERE,
        },
        data,
        slot,
        unused: 0,
    }
}

pub fn state(motion: &Motion) -> records::State {
    records::State {
        cell: motion.place.cell,
        flags: motion.flags,
        offset: motion.place.offset.as_vec3(),
        calm: motion.calm as f32,
        rotation: narrow(motion.rotation),
        velocity: motion.velocity.as_vec3(),
        calm_speed: motion.calm_speed as f32,
        spin: motion.spin.as_vec3(),
        carried: motion.carried,
        lift: motion.lift.as_vec3(),
        load: motion.load as f32,
        burdened: motion.burdened,
        weight: motion.weight as f32,
        degree: motion.degree,
        unused: 0,
    }
}

pub fn force(motion: &Motion) -> records::Force {
    records::Force { linear: motion.force.as_vec3(), torque: motion.torque.as_vec3(), ..Zeroable::zeroed() }
}

pub fn motion(state: &records::State, force: &records::Force) -> Motion {
    Motion {
        place: place(state.cell, state.offset),
        rotation: widen(state.rotation),
        velocity: state.velocity.as_dvec3(),
        spin: state.spin.as_dvec3(),
        force: force.linear.as_dvec3(),
        torque: force.torque.as_dvec3(),
        lift: state.lift.as_dvec3(),
        load: state.load.into(),
        calm: state.calm.into(),
        calm_speed: state.calm_speed.into(),
        carried: state.carried,
        burdened: state.burdened,
        weight: state.weight.into(),
        degree: state.degree,
        flags: state.flags,
    }
}

/// A field's index in a page, as `at` in shaders/common/page.wgsl.
fn at(index: usize, field: u32) -> usize {
    let block = BLOCK as usize;
    index / block * block * FIELDS as usize + field as usize * block + index % block
}

/// One page. Friction and most flags are left out, since each step sets them afresh.
pub fn page(manifolds: &[Manifold], senses: impl Fn(u32) -> bool) -> Vec<Vec4> {
    let mut page = vec![Vec4::ZERO; manifolds.len().next_multiple_of(BLOCK as usize) * FIELDS as usize];
    for (index, m) in manifolds.iter().enumerate() {
        let flags = m.count | bits([(TOUCHING, m.touching), (SENSING, m.bodies.into_iter().any(&senses))]);
        let fields = [
            (HEAD, UVec4::new(m.bodies[0], m.bodies[1], 0, flags).as_vec4()),
            (NORMAL, m.normal.extend(m.overlap).as_vec4()),
            (ARM_A, m.arms[0].extend(m.sag).as_vec4()),
            (ARM_B, m.arms[1].extend(m.rolling.x).as_vec4()),
            (POINTS_X, m.x.as_vec4()),
            (POINTS_Y, m.y.as_vec4()),
            (IMPULSES, m.impulses.as_vec4()),
            (FRICTION, m.friction.extend(m.least_gap).as_vec4()),
            (BUILT_GAPS, m.built_gaps.as_vec4()),
            (BUILT_OFFSET, m.built_offset.extend(m.rolling.y).as_vec4()),
            (BUILT_ROTATION_A, narrow(m.built_rotations[0])),
            (BUILT_ROTATION_B, narrow(m.built_rotations[1])),
        ];
        fields.into_iter().for_each(|(field, value)| page[at(index, field)] = value);
    }
    page
}

/// `None` if it has no points.
pub fn manifold(page: &[Vec4], index: usize, key: UVec4) -> Option<Manifold> {
    let field = |field| page[at(index, field)].as_dvec4();
    let head = field(HEAD).as_uvec4();
    (head.w & POINT_COUNT != 0).then(|| Manifold {
        key: key.truncate().to_array(),
        bodies: [head.x, head.y],
        count: head.w & POINT_COUNT,
        touching: head.w & TOUCHING != 0,
        normal: field(NORMAL).truncate(),
        arms: [field(ARM_A).truncate(), field(ARM_B).truncate()],
        x: field(POINTS_X),
        y: field(POINTS_Y),
        built_gaps: field(BUILT_GAPS),
        built_offset: field(BUILT_OFFSET).truncate(),
        built_rotations: [DQuat::from_vec4(field(BUILT_ROTATION_A)), DQuat::from_vec4(field(BUILT_ROTATION_B))],
        least_gap: field(FRICTION).w,
        impulses: field(IMPULSES),
        friction: field(FRICTION).truncate(),
        rolling: [field(ARM_B).w, field(BUILT_OFFSET).w].into(),
        overlap: field(NORMAL).w,
        sag: field(ARM_A).w,
    })
}

pub fn touch(touch: &records::Touch) -> Touch {
    Touch {
        key: touch.key.truncate().to_array(),
        bodies: [touch.body_a, touch.body_b],
        sensor: touch.flags & SENSING != 0,
        point: place(touch.cell, touch.offset).point(),
        normal: touch.normal.as_dvec3(),
        gap: touch.gap.into(),
        impulse: touch.impulse.as_dvec3(),
    }
}

pub fn net_impulse(net: &records::NetImpulse) -> DVec3 {
    let part = |first: usize| IVec3::from_array(std::array::from_fn(|axis| net.parts[first + axis] as i32)).as_dvec3();
    (part(0) + part(3) / 4096.0) / 4096.0 * f64::from(f32::from_bits(net.largest))
}

pub fn ray(ray: &Ray) -> records::Ray {
    let origin = Place::new(ray.origin);
    records::Ray {
        cell: origin.cell,
        mask: ray.mask,
        offset: origin.offset.as_vec3(),
        reach: ray.reach.min(1e20) as f32,
        direction: ray.direction.as_vec3(),
        unused: 0,
    }
}
