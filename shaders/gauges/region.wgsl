// A measured region as one body sees it.
//#use common/body worlds/index

// From the body's centre of mass to the least and to the greatest corner.
fn corners_from(region: GaugedRegion, cell: vec3i, offset: vec3f) -> mat2x3f {
    return mat2x3f(between(cell, offset, region.low_cell, region.low_offset), between(cell, offset, region.high_cell, region.high_offset));
}

// The stripe of that region's sums which the body adds to, counted over all regions.
fn stripe_of(region: u32, slot: u32) -> u32 {
    return region * REGION_STRIPES + slot_in_world(slot) % REGION_STRIPES;
}
