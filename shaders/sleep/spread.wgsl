// Passes alarms of the level `lap` on to sleeping neighbours, so that a hit does not find the bodies behind its
// target fixed in place. It writes only lower levels than it reads, so order cannot matter.
//#use common/launch common/page

var<uniform> lap: Lap;
var<storage, read> page: array<vec4f>;
var<storage, read_write> marks: array<AtomicMarks>;

fn hand_on(body: u32, other: u32) {
    let role = atomicLoad(&marks[body].role);
    let alarmed = atomicLoad(&marks[body].alarm) == lap.number && (role == SLEEPER || role == STIRRER);
    if alarmed && atomicLoad(&marks[other].role) == SLEEPER {
        atomicMax(&marks[other].alarm, lap.number - 1u);
    }
}

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = item(id);
    if index == NONE {
        return;
    }
    let head = page[at(index, HEAD)];
    if is_solid(head) {
        hand_on(bodies_in(head).x, bodies_in(head).y);
        hand_on(bodies_in(head).y, bodies_in(head).x);
    }
}
