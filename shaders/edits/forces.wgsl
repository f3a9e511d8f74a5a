// Adds a copy of the caller's force buffer to the next step's forces.
//#use control/items

var<storage, read> edits: array<Force>;
var<storage, read_write> control: AtomicControl;
var<storage, read_write> forces: array<Force>;

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let slot = listed_item(id, min(arrayLength(&edits), params.bodies));
    if slot != NONE {
        forces[slot].linear += edits[slot].linear;
        forces[slot].torque += edits[slot].torque;
    }
}
