// Reads hulls and meshes. src/gpu/geometry.rs writes them, and describes the layout.

var<storage, read> geometry: array<vec4f>;

fn hull_vertex_count(hull: u32) -> u32 {
    return u32(geometry[hull].x);
}

fn hull_face_count(hull: u32) -> u32 {
    return u32(geometry[hull].y);
}

fn hull_inside(hull: u32) -> vec3f {
    return geometry[hull + 1u].xyz;
}

fn hull_vertex(hull: u32, vertex: u32) -> vec3f {
    return geometry[hull + 2u + vertex].xyz;
}

// The address of a face's plane. Its ring and its set of vertices follow.
fn hull_face(hull: u32, face: u32) -> u32 {
    return hull + 2u + hull_vertex_count(hull) + 2u * face;
}

// The address of a triangle's three corners.
fn triangle_address(tree: u32, triangle: u32) -> u32 {
    return tree - u32(geometry[tree].y) + 3u * triangle;
}

// A place in a depth-first walk of a patch's nodes and their triangles.
struct Walk {
    node: u32,
    triangle: u32,
    end: u32,
}

// Moves past the node, into it or over it. `bottom` and `top` are the node's two records.
fn past_node(walk: Walk, bottom: vec4f, top: vec4f, enters: bool) -> Walk {
    let leaf = u32(top.w);
    return Walk(select(u32(bottom.w), walk.node + 1u, enters), leaf / 8u, leaf / 8u + select(0u, leaf % 8u, enters));
}
