// Chains the last step's keys. Links count from 1, so that the zeroed table is empty.
//#use common/launch narrowphase/chain

var<storage, read_write> old_keys: array<vec4u>;
var<storage, read_write> heads: array<atomic<u32>>;
var<storage, read_write> survivors: array<u32>;

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = item(id);
    if index != NONE {
        old_keys[index].w = atomicExchange(&heads[head_of(old_keys[index].xyz)], index + 1u);
        survivors[index] = 0u;
    }
}
