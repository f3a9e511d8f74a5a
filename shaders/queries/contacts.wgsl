// Lists a page's manifolds as users see them.
//#use common/launch common/touch

var<storage, read> keys: array<vec4u>;
var<storage, read> page: array<vec4f>;
var<storage, read> scratch: array<vec4f>;
var<storage, read> states: array<State>;
var<storage, read_write> answers: array<Touch>;

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let index = item(id);
    if index != NONE {
        answers[index] = touch_of(index);
    }
}
