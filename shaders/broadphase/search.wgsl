// Each collider looks into its own level and the coarser ones, and lists the padded boxes that overlap its own.
// The list is in no order: nothing that follows depends on it.
//#use common/launch broadphase/grid

var<storage, read> bounds: array<Bounds>;
var<storage, read> padded: array<Padded>;
var<storage, read> buckets: array<u32>;
var<storage, read> grid_entries: array<GridEntry>;
var<storage, read> props: array<Props>;
var<storage, read_write> pairs: array<vec2u>;
var<storage, read_write> control: AtomicControl;

const MAX_VISITS: u32 = 40000u;

var<private> own: GridEntry;
var<private> own_level: u32;
var<private> visits: u32;
var<private> owned: u32;

fn may_meet(other: GridEntry) -> bool {
    var allowed = other.body != own.body && (other.collider & own.collider & FIXED_BIT) == 0u;
    if GROUPS && allowed {
        allowed = (props[own.body].member & props[other.body].mask) != 0u
            && (props[other.body].member & props[own.body].mask) != 0u;
    }
    return allowed;
}

fn search_row(first: vec3i, last_x: i32, level: u32) {
    let total = buckets[params.buckets];
    let first_bucket = bucket_of(first, level);
    let last_bucket = (first_bucket + u32(last_x - first.x)) & (params.buckets - 1u);
    // A row may wrap around the end of the table.
    let end = buckets[last_bucket + 1u] + select(0u, total, last_bucket < first_bucket);
    for (var place = buckets[first_bucket]; place < end && visits < MAX_VISITS && owned <= MAX_OWNED_PAIRS; place++) {
        visits++;
        let other = grid_entries[select(place, place - total, place >= total)];
        // Other rows share these buckets.
        let in_row = level_of(other.low, other.high) == level && all(cell_of(other.low, level).yz == first.yz);
        // Within a level, the box that begins first along z finds the other.
        let later = other.low.z > own.low.z || (other.low.z == own.low.z && other.collider > own.collider);
        let overlaps = all(other.low <= own.high) && all(own.low <= other.high);
        if in_row && overlaps && (later || level > own_level) && may_meet(other) {
            owned++;
            let pair = atomicAdd(&control.pairs, 1u);
            if pair < params.pair_capacity {
                pairs[pair] = vec2u(own.collider, other.collider) & vec2u(~FIXED_BIT);
            }
        }
    }
}

// Mesa 22 silently ends every loop once an invocation and its neighbours have run 65,535 iterations.
fn loops_still_run() -> bool {
    var count = 1u;
    for (var i = 0u; i < params.buckets / params.buckets + 1u; i++) {
        count *= 3u;
    }
    return count == 9u;
}

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = item(id);
    if index == NONE || padded[index].bucket == NONE {
        return;
    }
    let fixed = select(FIXED_BIT, 0u, bounds[index].kind == KIND_DYNAMIC);
    own = GridEntry(padded[index].low, index | fixed, padded[index].high, bounds[index].body);
    own_level = level_of(own.low, own.high);

    for (var levels = (atomicLoad(&control.levels) >> own_level) << own_level; levels != 0u; levels &= levels - 1u) {
        let level = firstTrailingBit(levels);
        let widest = bitcast<f32>(atomicLoad(&control.widest[level])) * 1.0001;
        let first = cell_of(own.low - vec3f(widest, widest, select(widest, 0.0, level == own_level)), level);
        let last = cell_of(own.high, level);
        for (var row = first; row.z <= last.z;) {
            search_row(row, last.x, level);
            row = select(vec3i(first.xy, row.z + 1), row + vec3i(0, 1, 0), row.y < last.y);
        }
    }
    if visits >= MAX_VISITS || owned > MAX_OWNED_PAIRS || !loops_still_run() {
        atomicMin(&control.crowded, own.body);
    }
}
