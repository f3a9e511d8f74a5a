// Sorts a body's few entries by key: each goes after as many as precede it.
//#use common/launch adjacency/key

var<storage, read> workers: array<vec3u>;
var<storage, read> unsorted: array<vec4u>;
var<storage, read_write> adjacency: array<u32>;

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let place = item(id);
    if place == NONE {
        return;
    }
    let worker = workers[place];
    let start = worker.y;
    let end = start + worker.z;
    for (var i = start; i < end; i++) {
        let entry = unsorted[i];
        var sorted = start;
        for (var j = start; j < end; j++) {
            sorted += u32(precedes(unsorted[j].xyz, entry.xyz));
        }
        adjacency[sorted] = entry.w;
    }
}
