// A sweep on fresh impulses, which are never warm-started.
//#use solve/copies

var<storage, read> page: array<vec4f>;
var<storage, read_write> scratch: array<vec4f>;

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let place = item(id);
    if place == NONE {
        return;
    }
    let row = load_row(place);
    let manifold = launch.first + row.index;
    let velocity_a = velocities[row.bodies.x];
    let velocity_b = velocities[row.bodies.y];
    copy_a = twist_of(velocity_a);
    copy_b = twist_of(velocity_b);
    let a = inertia_of(row.bodies.x);
    let b = inertia_of(row.bodies.y);
    let weights = vec2f(sides[2u * manifold].w, sides[2u * manifold + 1u].w);
    let response = split(row, a, b, vec2f(velocity_a.linear.w, velocity_b.linear.w), weights, 1.0).normal;

    let bias = scratch[at(row.index, BIAS)];
    let before = scratch[at(row.index, REBOUND)];
    var normal = before;
    for (var i = 0u; i < BOUNCE_PASSES; i++) {
        normal = press(row, normal, bias, response, vec4f(0.0));
    }
    scratch[at(row.index, REBOUND)] = normal;
    output(row, resultant(row, normal - before, vec3f(0.0), vec2f(0.0)), weights_for(normal, a, b));
}
