// One hashed grid for each power-of-two size class. A box is filed once, under the cell of its least corner.
//#use common/math

// The level of boxes too large for any cell, planes among them. It has one cell.
const LAST_LEVEL: u32 = 31u;
// Set in an entry's collider unless its body is dynamic.
const FIXED_BIT: u32 = 0x80000000u;

// Level n has cells of 2ⁿ⁻⁶ m, larger than its boxes. 120 is the biased exponent of 2⁻⁷.
fn level_of(low: vec3f, high: vec3f) -> u32 {
    return clamp(bitcast<u32>(max3(high - low)) >> 23u, 120u, 120u + LAST_LEVEL) - 120u;
}

// Scaling by a power of two is exact, so every kernel finds the same cell.
fn cell_of(point: vec3f, level: u32) -> vec3i {
    return vec3i(floor(point * select(bitcast<f32>((133u - level) << 23u), 0.0, level == LAST_LEVEL)));
}

// Cells that are neighbours along x are neighbours in the table, so a row of them is one range of entries.
fn bucket_of(cell: vec3i, level: u32) -> u32 {
    let c = bitcast<vec3u>(cell);
    let row = c.y * 0x9e3779b1u + c.z * 0x85ebca6bu + level * 0xc2b2ae35u;
    return ((((row ^ (row >> 15u)) * 0x2c1b3c6du) >> 7u) + c.x) & (params.buckets - 1u);
}
