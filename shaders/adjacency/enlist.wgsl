// Writes each manifold into its awake bodies' ranges, in order of arrival: its key, then twice its index plus the side.
//#use common/launch common/page

var<storage, read> solving: array<u32>;
var<storage, read> page: array<vec4f>;
var<storage, read> keys: array<vec4u>;
var<storage, read_write> marks: array<AtomicMarks>;
var<storage, read_write> unsorted: array<vec4u>;

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let place = item(id);
    if place == NONE {
        return;
    }
    let index = solving[launch.first + place];
    let head = page[at(index, HEAD)];
    let manifold = launch.first + index;
    let key = keys[manifold].xyz;
    if (flags_in(head) & MOVES_A) != 0u {
        unsorted[atomicAdd(&marks[bodies_in(head).x].cursor, 1u)] = vec4u(key, 2u * manifold);
    }
    if (flags_in(head) & MOVES_B) != 0u {
        unsorted[atomicAdd(&marks[bodies_in(head).y].cursor, 1u)] = vec4u(key, 2u * manifold + 1u);
    }
}
