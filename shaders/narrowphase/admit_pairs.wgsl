// Admits the pairs of convex colliders and planes.
//#use narrowphase/admit narrowphase/listed

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = item(id);
    if index == NONE {
        return;
    }
    let pair = in_order(pairs[index]);
    if is_current(pair) && placed[pair.x].form != FORM_PATCH {
        admit(vec3u(pair, NO_TRIANGLE));
    }
}
