// One workgroup for each crowded body. The order of the sum depends on the body's list alone.
//#use solve/gathered

var<workgroup> partial: array<Sum, GROUP>;

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    if group_index(group) >= launch.count {
        return;
    }
    let worker = workers[params.bodies - 1u - group_index(group)];
    partial[lane] = sum_entries(worker.y + lane, worker.y + worker.z, GROUP);
    // The first lane needs every lane's sum.
    workgroupBarrier();
    if lane == 0u {
        var sum = Sum();
        for (var i = 0u; i < GROUP; i++) {
            sum.impulse += partial[i].impulse;
            sum.side += partial[i].side;
        }
        receive(worker.x, sum);
    }
}
