// The last step's manifolds that have no successor: they wake the sleepers that they held up, and report their end.
//#use common/launch common/page common/anchor common/math events/report

var<storage, read> old_keys: array<vec4u>;
var<storage, read> old_page: array<vec4f>;
var<storage, read> survivors: array<u32>;
var<storage, read> states: array<State>;
var<storage, read_write> marks: array<AtomicMarks>;

fn drop_support(body: u32) {
    if atomicLoad(&marks[body].role) == SLEEPER {
        atomicMax(&marks[body].alarm, MAX_ALARM);
    }
}

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = item(id);
    if index == NONE {
        return;
    }
    let head = old_page[at(index, HEAD)];
    if is_empty(head) || survivors[launch.first + index] != 0u {
        return;
    }
    let bodies = bodies_in(head);
    let side = anchor_side(bodies);
    let anchor = select(bodies.x, bodies.y, side == 1u);
    if sum4(old_page[at(index, IMPULSES)]) > 0.0 {
        drop_support(bodies.x);
        drop_support(bodies.y);
    }
    if (flags_in(head) & TOUCHING) != 0u {
        report(Touch(
            states[anchor].cell,
            flags_in(head) & ~TOUCHING,
            states[anchor].offset + old_page[at(index, ARM_A + side)].xyz,
            old_page[at(index, FRICTION)].w,
            old_page[at(index, NORMAL)].xyz,
            bodies.x,
            vec3f(0.0),
            bodies.y,
            old_keys[launch.first + index],
        ));
    }
}
