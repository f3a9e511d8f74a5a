// Notes which old manifolds live on, and lets each body disturb those that it touches.
//#use common/launch common/page common/body

var<storage, read> keys: array<vec4u>;
var<storage, read> page: array<vec4f>;
var<storage, read> states: array<State>;
var<storage, read> props: array<Props>;
var<storage, read_write> survivors: array<u32>;
var<storage, read_write> marks: array<AtomicMarks>;

// `towards` is the normal, from `body` to `other`.
fn disturb(index: u32, body: u32, other: u32, towards: vec3f) {
    let state = states[body];
    let speed = top_speed(state, props[body].radius);
    let calm = CALM_SPEED * min(props[body].radius, props[other].radius);
    let carried = select(max(state.carried, 1u) - 1u, CARRY_REACH, props[body].kind == KIND_KINEMATIC && speed > 0.0);
    let by_speed = u32(clamp(floor(log2(max(speed / (WAKE_RATIO * calm), 0.25))) + 1.0, 0.0, f32(MAX_ALARM)));
    let arrives = dot(state.velocity, towards) > max(0.1 * calm, page[at(index, FRICTION)].w / params.dt);
    let nudged = arrives && (states[other].flags & ASLEEP) != 0u && sum4(page[at(index, IMPULSES)]) == 0.0;
    let woken = (state.flags & WOKEN) != 0u;
    let rests_on = dot(towards, params.gravity) > 0.1 * length(params.gravity) && sum4(page[at(index, IMPULSES)]) > 0.0;
    let burdened = select(0u, select(max(state.burdened, 1u) - 1u, CARRY_REACH, woken || by_speed > 0u), rests_on);
    let alarm = select(max(by_speed, u32(nudged || carried + burdened > 0u)), MAX_ALARM, woken);
    if (state.flags & ASLEEP) != 0u {
        let load = sum4(page[at(index, IMPULSES)]) / params.h;
        atomicAdd(&marks[body].borne, u32(round(min(load / max(state.load, 1e-20), 2.0) * LOAD_PARTS)));
    }
    if alarm > 0u && props[other].kind == KIND_DYNAMIC {
        atomicMax(&marks[other].alarm, alarm);
        atomicMax(&marks[other].carried, carried);
        atomicMax(&marks[other].burdened, burdened);
    }
}

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = item(id);
    if index == NONE {
        return;
    }
    let head = page[at(index, HEAD)];
    let link = keys[launch.first + index].w;
    if link != 0u && !is_empty(head) {
        survivors[link - 1u] = 1u;
    }
    if is_solid(head) && (params.switches & SLEEPS) != 0u {
        let bodies = bodies_in(head);
        let normal = page[at(index, NORMAL)].xyz;
        disturb(index, bodies.x, bodies.y, normal);
        disturb(index, bodies.y, bodies.x, -normal);
    }
}
