// For kernels over a list that the host made, and so can size. They check their command's ticket themselves.
// Needs `control`.

var<uniform> params: Params;

fn listed_item(id: vec3u, count: u32) -> u32 {
    let index = id.y * (ROW * GROUP) + id.x;
    return select(NONE, index, index < count && atomicLoad(&control.running) != 0u);
}
