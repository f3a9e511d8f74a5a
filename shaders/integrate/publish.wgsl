// Writes the buffers that renderers read.
//#use common/launch common/body

var<storage, read> states: array<State>;
var<storage, read> props: array<Props>;
var<storage, read_write> poses: array<Pose>;
var<storage, read_write> previous_poses: array<Pose>;
var<storage, read_write> readings: array<vec2f>;

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let slot = item(id);
    if slot != NONE {
        let state = states[slot];
        previous_poses[slot] = poses[slot];
        poses[slot] = public_pose(state, props[slot]);
        readings[slot] = vec2f(length(state.velocity), state.load);
    }
}
