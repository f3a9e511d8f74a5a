// After the corrections of position: the sums are the push and the load.
//#use common/math common/marks

var<storage, read> marks: array<Marks>;
var<storage, read_write> drifts: array<Drift>;

fn receive(body: u32, sum: Sum) {
    // Nothing is pushed into the static and kinematic bodies that hold it.
    let lifts = lifts_in(marks[body]);
    let faint = vec3f(1e-3 * max3(max(lifts[0], lifts[1])));
    var push = select(sum.impulse, max(sum.impulse, vec3f(0.0)), lifts[0] > faint);
    push = select(push, min(push, vec3f(0.0)), lifts[1] > faint);
    let kept = 1.0 - bitcast<vec2f>(vec2u(marks[body].shift_cut, marks[body].turn_cut));
    let drift = drifts[body];
    drifts[body] = Drift(drift.shift * kept.x + push * inertias[body].first.x, drift.slack, drift.turn * kept.y, sum.side.w);
}
