// What every kernel but the planner knows about its own dispatch.

var<uniform> params: Params;
var<uniform> launch: Launch;

// Workgroups fill rows of ROW, since one dimension holds only 65,535.
fn group_index(group: vec3u) -> u32 {
    return group.y * ROW + group.x;
}

// This invocation's item, or NONE. SHUFFLE hands the items out in another order, to test that order never matters.
fn item(id: vec3u) -> u32 {
    let index = id.y * (ROW * GROUP) + id.x;
    if index >= launch.count {
        return NONE;
    }
    if SHUFFLE {
        return select(index / 2u, launch.count - 1u - index / 2u, index % 2u == 0u);
    }
    return index;
}
