// Gives a manifold to a pair whose boxes are within the margin, and notes the one that it had in the last step.
//#use common/launch narrowphase/axes narrowphase/chain

var<storage, read> placed: array<Placed>;
var<storage, read> heads: array<u32>;
var<storage, read> old_keys: array<vec4u>;
var<storage, read_write> keys: array<vec4u>;
var<storage, read_write> control: AtomicControl;

fn admit(key: vec3u) {
    let pair = pair_of(placed[key.x], placed[key.y], key.z);
    let axes = all_axes(pair);
    let gap = largest_of(axes.faces_a.gaps, axes.faces_b.gaps, axes.edges_x.gaps, axes.edges_y.gaps, axes.edges_z.gaps);
    if gap > pair.margin {
        return;
    }
    var link = heads[head_of(key)];
    while link != 0u {
        let old = old_keys[link - 1u];
        if all(old.xyz == key) {
            break;
        }
        link = old.w;
    }
    let index = atomicAdd(&control.manifolds, 1u);
    if index < params.manifold_capacity {
        keys[index] = vec4u(key, link);
    }
}
