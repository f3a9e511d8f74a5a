// The bodies' side of a pass: sums what their manifolds handed them. The pass's file gives `receive`.
//#use common/launch solve/inertia

var<storage, read> workers: array<vec3u>;
var<storage, read> adjacency: array<u32>;
var<storage, read> impulses: array<vec3f>;
var<storage, read> sides: array<vec4f>;

struct Sum {
    impulse: vec3f,
    // The torque, and the weight.
    side: vec4f,
}

fn sum_entries(start: u32, end: u32, stride: u32) -> Sum {
    var sum = Sum();
    for (var i = start; i < end; i += stride) {
        let entry = adjacency[i];
        sum.impulse += impulses[entry / 2u] * select(-1.0, 1.0, entry % 2u == 1u);
        sum.side += sides[entry];
    }
    return sum;
}
