// Gives each moving body a range of entries, and a place among the workers. A crowded body gets a whole workgroup,
// and its place is counted from the end of the list. A worker is the body, its first entry, and their number.
//#use common/launch sleep/awake

var<storage, read_write> marks: array<Marks>;
var<storage, read_write> workers: array<vec3u>;
var<storage, read_write> control: AtomicControl;

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let body = item(id);
    if body == NONE || !(is_awake(marks[body].role, marks[body].alarm) || marks[body].role == DRIVER) {
        return;
    }
    let degree = marks[body].degree;
    let start = atomicAdd(&control.entries, degree);
    marks[body].cursor = start;
    if degree > MAX_DEGREE {
        atomicMin(&control.crowded, body);
    } else if degree > CROWD_DEGREE {
        workers[params.bodies - 1u - atomicAdd(&control.crowds, 1u)] = vec3u(body, start, degree);
    } else {
        workers[atomicAdd(&control.workers, 1u)] = vec3u(body, start, degree);
    }
}
