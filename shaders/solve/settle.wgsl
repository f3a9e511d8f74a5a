// Works out the corrections of position that follow the solve, and each manifold's impulse over the step.
//#use solve/output solve/guard

var<storage, read> drifts: array<Drift>;
var<storage, read_write> page: array<vec4f>;
var<storage, read_write> scratch: array<vec4f>;
var<storage, read_write> marks: array<AtomicMarks>;

// A direction that depends on the slot alone, from the additive recurrence on the root of x⁴ = x + 1.
fn scatter(body: u32) -> vec3f {
    return vec3f((body * vec3u(0xd1b54a32u, 0xabc98388u, 0x8cb92ba7u)) >> vec3u(8u)) / 8388608.0 - 1.0;
}

// Mass times distance, for B.
fn push_out(row: Row, inverse_masses: vec2f, thickness: f32) -> vec3f {
    let overlap = page[at(row.index, NORMAL)].w;
    if overlap == 0.0 {
        return vec3f(0.0);
    }
    let a = row.bodies.x;
    let b = row.bodies.y;
    var direction = row.normal;
    var speed = PUSH_SPEED;
    if min(atomicLoad(&marks[a].deep_overlaps), atomicLoad(&marks[b].deep_overlaps)) >= TANGLE {
        // Normals would string a tangle out along one axis. It swells in all directions instead.
        let jitter = (scatter(b) - scatter(a)) * 0.01 * thickness;
        direction = normalize_or(page[at(row.index, BUILT_OFFSET)].xyz + jitter, row.normal);
        speed = max(speed, TANGLE_RATE * overlap);
    }
    let counts = vec2f(vec2u(atomicLoad(&marks[a].overlaps), atomicLoad(&marks[b].overlaps)));
    return direction * (min(overlap, min(speed * params.dt, thickness / 4.0)) / dot(counts, inverse_masses));
}

// Keeps the largest lift each way along each axis, so that flush floors count once.
fn raise(body: u32, lift: vec3f) {
    let places = vec3u(0u, 1u, 2u) + 3u * vec3u(lift < vec3f(0.0));
    let sizes = bitcast<vec3u>(abs(lift));
    atomicMax(&marks[body].lifts[places.x], sizes.x);
    atomicMax(&marks[body].lifts[places.y], sizes.y);
    atomicMax(&marks[body].lifts[places.z], sizes.z);
}

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let place = item(id);
    if place == NONE {
        return;
    }
    let row = load_row(place);
    let index = row.index;
    let last = page[at(index, IMPULSES)];
    var pressure = sum4(scratch[at(index, EARLIER_IMPULSES)] + last);
    if BOUNCE {
        pressure += sum4(scratch[at(index, REBOUND)]);
    }
    let earlier = scratch[at(index, EARLIER_FRICTION)];
    let friction = page[at(index, FRICTION)];
    scratch[at(index, STEP_IMPULSE)] = vec4f(row.normal * pressure + row.across * (earlier.xy + friction.xy), 0.0);
    let lasting = lasting_share(last, earlier.z);
    if lasting < 1.0 {
        page[at(index, IMPULSES)] = last * lasting;
        page[at(index, FRICTION)] = vec4f(friction.xyz * lasting, friction.w);
    }
    if ROLLING {
        page[at(index, ARM_B)].w = scratch[at(index, ROLL)].x * lasting;
        page[at(index, BUILT_OFFSET)].w = scratch[at(index, ROLL)].y * lasting;
    }

    let a = movement_in(drifts[row.bodies.x]);
    let b = movement_in(drifts[row.bodies.y]);
    let moves = vec2f((vec2u(row.flags) & vec2u(MOVES_A, MOVES_B)) != vec2u(0u));
    let inverse_masses = moves * vec2f(inertias[row.bodies.x].first.x, inertias[row.bodies.y].first.x);
    let gaps = scratch[at(index, GAPS)];
    let thickness = scratch[at(index, SURFACE)].x;
    var push = push_out(row, inverse_masses, thickness);
    let shove = guard(row, a, b, inverse_masses, min4(gaps) - page[at(index, NORMAL)].w, thickness);

    // Where one body is not dynamic, the other.
    let moves_b = (row.flags & MOVES_B) != 0u;
    let loose = select(row.bodies.x, row.bodies.y, moves_b);
    if (row.flags & DRIVEN) != 0u {
        push += row.normal * (shove / (f32(atomicLoad(&marks[loose].drivers)) * (inverse_masses.x + inverse_masses.y)));
    }
    if (row.flags & ANCHORED) != 0u && sum4(last) > 0.0 {
        let depth = clamp(-min4(gaps + opening(row, a, b)), 0.0, 0.25 * thickness);
        raise(loose, select(-row.normal, row.normal, moves_b) * (depth + min(0.002 * thickness, 0.001)));
    }
    // The gather sums these as it does impulses and weights.
    output(row, Twist(push, vec3f(0.0)), vec2f(pressure / params.dt));
}
