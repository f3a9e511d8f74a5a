// After the corrections of position: the sums are the push and the load.

var<storage, read> marks: array<Marks>;
var<storage, read_write> drifts: array<Drift>;

fn receive(body: u32, sum: Sum) {
    let kept = 1.0 - bitcast<f32>(marks[body].cut);
    drifts[body].shift = drifts[body].shift * kept + sum.impulse * inertias[body].inverse_mass;
    drifts[body].load = sum.side.w;
}
