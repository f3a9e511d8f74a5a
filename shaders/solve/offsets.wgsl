// Once a step: hides overlap from birth, which the push-out undoes, and lets thin parts float up out of their sag.
//#use solve/row narrowphase/movement

var<storage, read> keys: array<vec4u>;
var<storage, read> placed: array<Placed>;
var<storage, read> states: array<State>;
var<storage, read> props: array<Props>;
var<storage, read_write> page: array<vec4f>;
var<storage, read_write> scratch: array<vec4f>;
var<storage, read_write> marks: array<AtomicMarks>;

fn count_into(body: u32, overlap: f32, thickness: f32, driven: bool) {
    if overlap > 0.0 {
        atomicAdd(&marks[body].overlaps, 1u);
    }
    if overlap > 0.1 * thickness {
        atomicAdd(&marks[body].deep_overlaps, 1u);
    }
    if driven {
        atomicAdd(&marks[body].drivers, 1u);
    }
}

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let place = item(id);
    if place == NONE {
        return;
    }
    let row = load_row(place);
    let index = row.index;
    let a = row.bodies.x;
    let b = row.bodies.y;
    let offset = page[at(index, BUILT_OFFSET)];
    let movement = movement_of(
        row.bodies, row.arm_a, row.arm_b, offset.xyz, page[at(index, BUILT_ROTATION_A)], page[at(index, BUILT_ROTATION_B)],
    );
    let gaps = page[at(index, BUILT_GAPS)] + opened_by(movement, row.normal, row.x, row.y);
    let thickness = min(props[a].thickness, props[b].thickness);

    let depth = -min4(gaps);
    let tangled = ((states[a].flags | states[b].flags) & TANGLED) != 0u && (row.flags & ANCHORED) == 0u;
    let overlap = max(select(min(page[at(index, NORMAL)].w - OVERLAP_LEAK * params.dt, depth), depth, tangled), 0.0);
    let loads = page[at(index, IMPULSES)];
    let rate = min(2.0 * params.dt, 1.0);
    var sag = page[at(index, ARM_A)].w;
    if sum4(loads) > 0.0 {
        let mean_gap = dot(gaps, loads / sum4(loads)) + overlap;
        let error = max(-mean_gap - 0.015 * thickness, 0.0) - max(mean_gap - sag / 3.0, 0.0);
        sag = clamp(sag + rate * error, 0.0, MAX_SAG_LIFT);
    } else {
        sag *= 1.0 - rate;
    }
    page[at(index, NORMAL)].w = overlap;
    page[at(index, ARM_A)].w = sag;
    scratch[at(index, GAPS)] = gaps + overlap - sag;

    // The contact lies midway between the surfaces, in whatever pose was collided. So the centre's heights over it, by
    // way of each body's arm, sum to twice the depth and the gap.
    let collider = keys[launch.first + index].y;
    let arm = placed[collider].arm;
    let heights = dot(row.normal, offset_between(row.bodies) + 2.0 * arm - row.arm_a - row.arm_b);
    scratch[at(index, PART)] = vec4f(arm, max((heights + depth) / 2.0, thickness / 8.0));

    var rolling = 0.0;
    if ROLLING {
        rolling = max(props[a].rolling_resistance, props[b].rolling_resistance) * min(props[a].radius, props[b].radius);
        scratch[at(index, ROLL)] = vec4f(page[at(index, ARM_B)].w, offset.w, 0.0, 0.0);
    }
    var restitution = 0.0;
    if BOUNCE {
        restitution = max(props[a].restitution, props[b].restitution);
        let approach = opening(row, Twist(states[a].velocity, states[a].spin), Twist(states[b].velocity, states[b].spin));
        scratch[at(index, APPROACH)] = approach;
    }
    let form = placed[collider].form;
    let blunt = select(0.0, BLUNTNESS * placed[collider].radius, form == FORM_BOX || form == FORM_HULL);
    scratch[at(index, SURFACE)] = vec4f(thickness, rolling, restitution, blunt);

    if (row.flags & MOVES_A) != 0u {
        count_into(a, overlap, thickness, (row.flags & DRIVEN) != 0u);
    }
    if (row.flags & MOVES_B) != 0u {
        count_into(b, overlap, thickness, (row.flags & DRIVEN) != 0u);
    }
}
