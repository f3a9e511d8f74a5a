// Sorts a crowded body's entries by key, with Batcher's bitonic network in one workgroup. In this form every
// exchange puts the lesser first, so the list needs no padding to a power of two.
//#use common/launch adjacency/key

var<storage, read> workers: array<vec3u>;
var<storage, read_write> unsorted: array<vec4u>;
var<storage, read_write> adjacency: array<u32>;

@compute @workgroup_size(WIDE_GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    if group_index(group) >= launch.count {
        return;
    }
    let worker = workers[params.bodies - 1u - group_index(group)];
    for (var size = 2u; size < 2u * worker.z; size *= 2u) {
        for (var stride = size / 2u; stride > 0u; stride /= 2u) {
            for (var pair = lane; pair / stride * 2u * stride < worker.z; pair += WIDE_GROUP) {
                let low = pair / stride * 2u * stride + pair % stride;
                let high = low ^ select(stride, size - 1u, stride == size / 2u);
                if high < worker.z {
                    let first = unsorted[worker.y + low];
                    let second = unsorted[worker.y + high];
                    if precedes(second.xyz, first.xyz) {
                        unsorted[worker.y + low] = second;
                        unsorted[worker.y + high] = first;
                    }
                }
            }
            // The next round reads what other lanes wrote.
            storageBarrier();
        }
    }
    for (var i = worker.y + lane; i < worker.y + worker.z; i += WIDE_GROUP) {
        adjacency[i] = unsorted[i].w;
    }
}
