// Reads the list of pairs. Needs `placed`.
//#use narrowphase/reach

var<storage, read> pairs: array<vec2u>;
var<storage, read> bounds: array<Bounds>;

// The list holds more than this step's pairs. Even an unloaded manifold changes the result, so each is tested.
fn is_current(pair: vec2u) -> bool {
    return all(bounds[pair.x].low <= bounds[pair.y].high) && all(bounds[pair.y].low <= bounds[pair.x].high);
}

// A first: the lower rank, then the larger radius, then the lower slot.
fn in_order(pair: vec2u) -> vec2u {
    let ranks = vec2u(rank(placed[pair.x].form), rank(placed[pair.y].form));
    let radii = vec2f(placed[pair.x].radius, placed[pair.y].radius);
    let larger = radii.x > radii.y || (radii.x == radii.y && pair.x < pair.y);
    return select(pair.yx, pair, ranks.x < ranks.y || (ranks.x == ranks.y && larger));
}
