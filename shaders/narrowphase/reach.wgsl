// What two placed colliders have in common, whatever their forms.

// In a pair, A has the lower rank. Boxes, hulls and cylinders share one, and go by size.
fn rank(form: u32) -> u32 {
    return u32(form >= FORM_BOX) + u32(form >= FORM_CAPSULE) + u32(form >= FORM_SPHERE);
}

// Whether it is a point or a segment, rounded.
fn is_round(form: u32) -> bool {
    return form >= FORM_CAPSULE;
}

// The most that any gap can close in the step.
fn travel(a: Placed, b: Placed) -> f32 {
    return length(b.motion - a.motion) + a.swing + b.swing;
}

fn smaller_radius(a: Placed, b: Placed) -> f32 {
    return min(b.radius, select(a.radius, b.radius, rank(a.form) == 0u));
}
