// Which worlds of a batch the gauges' kernels work on, and where their sums lie.
//#use worlds/record

// The kernels also run between steps, when the gauges are replaced.
fn is_in_step() -> bool {
    return params.dt > 0.0;
}

// Whether the sums of the body's world stay as they are. While a batch is dormant all do, as a step would find them again.
fn keeps_sums(body: u32) -> bool {
    return is_in_step() && sits_out(body);
}

fn first_sum_of(body: u32) -> u32 {
    return world_of(body) * params.world_sums;
}
