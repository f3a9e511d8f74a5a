// Adds and removes colliders.
//#use control/items

var<storage, read> edits: array<Collider>;
var<storage, read_write> control: AtomicControl;
var<storage, read_write> colliders: array<Collider>;

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = listed_item(id, arrayLength(&edits));
    if index != NONE {
        colliders[edits[index].slot] = edits[index];
    }
}
