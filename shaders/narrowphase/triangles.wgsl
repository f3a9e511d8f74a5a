// Finds the triangles of a mesh patch that a collider may reach in the step. A patch is small enough to walk whole.
//#use common/launch common/math narrowphase/listed narrowphase/geometry

var<storage, read> placed: array<Placed>;
var<storage, read_write> candidates: array<vec4u>;
var<storage, read_write> control: AtomicControl;

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = item(id);
    if index == NONE {
        return;
    }
    let pair = in_order(pairs[index]);
    if placed[pair.x].form != FORM_PATCH || !is_current(pair) {
        return;
    }
    let a = placed[pair.x];
    let b = placed[pair.y];
    let to_mesh = conjugate(a.rotation);
    let centre = rotate(to_mesh, between(a.cell, a.offset, b.cell, b.offset));
    let boxed = min(extents(axes_of(multiply(to_mesh, b.rotation)), b.half_size), vec3f(b.radius));
    let reach = boxed + 2.0 * SKIN + a.swing + b.swing;
    let motion = rotate(to_mesh, b.motion - a.motion);
    let low = centre - reach + min(motion, vec3f(0.0));
    let high = centre + reach + max(motion, vec3f(0.0));

    let node_count = u32(geometry[a.data].x);
    var walk = Walk(0u, 0u, 0u);
    while walk.node < node_count {
        let bottom = geometry[a.data + 1u + 2u * walk.node];
        let top = geometry[a.data + 2u + 2u * walk.node];
        walk = past_node(walk, bottom, top, all(bottom.xyz <= high) && all(low <= top.xyz));
        for (; walk.triangle < walk.end; walk.triangle++) {
            let address = triangle_address(a.data, walk.triangle);
            let p = geometry[address].xyz;
            let q = geometry[address + 1u].xyz;
            let r = geometry[address + 2u].xyz;
            if all(min(min(p, q), r) <= high) && all(low <= max(max(p, q), r)) {
                let candidate = atomicAdd(&control.candidates, 1u);
                if candidate < params.candidate_capacity {
                    candidates[candidate] = vec4u(pair, walk.triangle, 0u);
                }
            }
        }
    }
}
