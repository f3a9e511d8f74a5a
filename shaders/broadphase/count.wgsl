// Pads each box, so that the pairs found now serve until a box leaves its padding, and counts it into its cell.
//#use common/launch broadphase/grid

var<storage, read> bounds: array<Bounds>;
var<storage, read> colliders: array<Collider>;
var<storage, read_write> padded: array<Padded>;
var<storage, read_write> buckets: array<atomic<u32>>;
var<storage, read_write> control: AtomicControl;

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = item(id);
    if index == NONE {
        return;
    }
    let own = bounds[index];
    if own.kind == KIND_NONE {
        padded[index] = Padded(own.low, NONE, own.high, 0u);
        return;
    }
    let padding = select(0.1 * min3(colliders[index].half_size), 0.0, own.kind == KIND_STATIC);
    let low = own.low - padding;
    let high = own.high + padding;
    let level = level_of(low, high);
    let bucket = bucket_of(cell_of(low, level), level);
    padded[index] = Padded(low, bucket, high, atomicAdd(&buckets[bucket], 1u));

    // Positive floats order as their bits do. Reading first spares most invocations a contended write.
    let width = bitcast<u32>(max3(high - low));
    if width > atomicLoad(&control.widest[level]) {
        atomicMax(&control.widest[level], width);
        atomicOr(&control.levels, 1u << level);
    }
}
