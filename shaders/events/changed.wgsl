// Reports this step's manifolds that begin or cease to touch.
//#use common/launch common/touch events/report

var<storage, read> keys: array<vec4u>;
var<storage, read> scratch: array<vec4f>;
var<storage, read> states: array<State>;
var<storage, read_write> page: array<vec4f>;

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = item(id);
    if index == NONE || is_empty(page[at(index, HEAD)]) {
        return;
    }
    var touch = touch_of(index);
    let was_touching = (touch.flags & TOUCHING) != 0u;
    let pressure = dot(touch.impulse, touch.normal);
    var touching = pressure > params.event_threshold;
    if (touch.flags & SENSING) != 0u {
        // Looking a step ahead catches a body that would cross the sensor between steps.
        let opening = dot(touch.normal, states[touch.body_b].velocity - states[touch.body_a].velocity);
        touching = touch.gap + min(opening * params.dt, 0.0) < 0.0;
    } else if was_touching {
        touching = pressure > 0.0 || touch.gap <= PARTING_GAP;
    }
    if touching != was_touching {
        touch.flags ^= TOUCHING;
        page[at(index, HEAD)].w = f32(touch.flags);
        report(touch);
    }
}
