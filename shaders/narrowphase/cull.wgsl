// Keeps the manifold of a pair whose boxes come near, or gives it one.
//#use narrowphase/axes narrowphase/chain narrowphase/key narrowphase/veto pacing/travel
//#write keys directory
//#atomic counters

// `pair` has the solids of the colliders `a` and `b`.
fn comes_near(a: WorldCollider, b: WorldCollider, pair: Pair) -> bool {
    let x = all_axes(pair);
    let separation = largest_of(
        x.faces_a.separations, x.faces_b.separations, x.edges_x.separations, x.edges_y.separations, x.edges_z.separations,
    );
    let clearance = KEPT_MARGINS * pair.margin + pair.swing;
    let passes_by = separation > clearance && a.kind == KIND_DYNAMIC && b.kind == KIND_DYNAMIC && !meet(x, clearance);
    return !(separation > pair.max_separation || passes_by);
}

// Returns whether the pair needs a new manifold.
fn cull(key: vec3u, a: WorldCollider, b: WorldCollider, pair: Pair) -> bool {
    if !comes_near(a, b, pair) {
        return false;
    }
    note_travel(a, b);
    var link = directory[chain_of(key)].head;
    while link != 0u && any(key_in(link - 1u) != key) {
        link = directory[link - 1u].next;
    }
    if link != 0u {
        directory[link - 1u].is_near = 1u;
        // Before its world was reset, these colliders may have been those of other bodies.
        if is_at_start(a.body) {
            keys[link - 1u].body_a = a.body;
            keys[link - 1u].body_b = b.body;
        }
    }
    return link == 0u;
}

// The step's first newcomers take the free slots, and the rest go at the end.
fn add_manifold(newcomer: u32, key: vec3u, bodies: vec2u) {
    let free = atomicLoad(&counters.free_manifolds);
    var slot = atomicLoad(&counters.stored_manifolds) + newcomer - free;
    if newcomer < free {
        slot = directory[newcomer].free_slot;
    }
    if slot < capacity.manifolds {
        keys[slot] = ManifoldKey(key.x, key.y, key.z, bodies.x, bodies.y);
        directory[slot].is_near = 1u;
    } else {
        veto_changes();
    }
}
