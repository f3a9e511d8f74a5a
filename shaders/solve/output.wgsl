// What a manifold hands its bodies in a pass. Each gathers the shared impulse and its own side.
//#use solve/row solve/inertia

var<storage, read_write> impulses: array<vec3f>;
// A torque and a weight, at twice the manifold's index plus the side.
var<storage, read_write> sides: array<vec4f>;

// A crowd of light bodies needs little of the mass of the body that carries it; what holds that up needs the rest.
fn share(own: Inertia, other: Inertia) -> f32 {
    let ratio = own.inverse_mass / max(other.inverse_mass, 1e-30);
    return select(max(ratio * ratio, own.crowding), 1.0, own.inverse_mass == 0.0 || other.inverse_mass <= own.inverse_mass);
}

// The weight that `load` earns the manifold, on each side.
fn weights_for(load: vec4f, a: Inertia, b: Inertia) -> vec2f {
    // The load, in weights of the pair under a gravity of 10 m/s².
    let burden = sum4(load) * (a.inverse_mass + b.inverse_mass) / (10.0 * params.h);
    return (IDLE_WEIGHT + min(sqrt(burden), MAX_LOAD_WEIGHT)) * vec2f(share(a, b), share(b, a));
}

fn output(row: Row, change: Twist, weights: vec2f) {
    let manifold = launch.first + row.index;
    impulses[manifold] = change.linear;
    sides[2u * manifold] = vec4f(-change.angular - cross(row.arm_a, change.linear), weights.x);
    sides[2u * manifold + 1u] = vec4f(change.angular + cross(row.arm_b, change.linear), weights.y);
}
