// Admits the pairs of a triangle and a convex collider.
//#use narrowphase/admit

var<storage, read> candidates: array<vec4u>;

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = item(id);
    if index != NONE {
        admit(candidates[index].xyz);
    }
}
