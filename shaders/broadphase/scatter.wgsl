// Files each box in its bucket.
//#use common/launch broadphase/grid

var<storage, read> bounds: array<Bounds>;
var<storage, read> padded: array<Padded>;
var<storage, read> buckets: array<u32>;
var<storage, read_write> grid_entries: array<GridEntry>;

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = item(id);
    if index == NONE || padded[index].bucket == NONE {
        return;
    }
    let own = padded[index];
    let collider = index | select(FIXED_BIT, 0u, bounds[index].kind == KIND_DYNAMIC);
    grid_entries[buckets[own.bucket] + own.rank] = GridEntry(own.low, collider, own.high, bounds[index].body);
}
