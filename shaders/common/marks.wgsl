// Reads the floats that manifolds have marked a body with.

// Along +x, +y and +z; and along −x, −y and −z.
fn lifts_in(own: Marks) -> mat2x3f {
    let up = vec3u(own.lifts[0], own.lifts[1], own.lifts[2]);
    let down = vec3u(own.lifts[3], own.lifts[4], own.lifts[5]);
    return mat2x3f(bitcast<vec3f>(up), bitcast<vec3f>(down));
}
