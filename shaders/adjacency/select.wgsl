// Lists the manifolds to solve, and counts them for each awake body.
//#use common/launch common/page sleep/awake

var<storage, read_write> page: array<vec4f>;
var<storage, read_write> marks: array<AtomicMarks>;
var<storage, read_write> solving: array<u32>;
var<storage, read_write> control: AtomicControl;

fn join(body: u32) -> bool {
    let awake = is_awake(atomicLoad(&marks[body].role), atomicLoad(&marks[body].alarm));
    if awake {
        atomicAdd(&marks[body].degree, 1u);
    }
    return awake;
}

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = item(id);
    if index == NONE {
        return;
    }
    let head = page[at(index, HEAD)];
    if is_empty(head) {
        atomicAdd(&control.empty, 1u);
    }
    if !is_solid(head) {
        return;
    }
    let awake_a = join(bodies_in(head).x);
    let awake_b = join(bodies_in(head).y);
    if awake_a || awake_b {
        page[at(index, HEAD)].w = f32(flags_in(head) | SOLVED | select(0u, MOVES_A, awake_a) | select(0u, MOVES_B, awake_b));
        solving[launch.first + atomicAdd(&control.solving[launch.first / params.page_size], 1u)] = index;
    }
}
