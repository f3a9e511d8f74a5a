// One invocation for each body.
//#use solve/gathered

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let place = item(id);
    if place != NONE {
        let worker = workers[place];
        receive(worker.x, sum_entries(worker.y, worker.y + worker.z, 1u));
    }
}
