//! Distance between convex solids, by Gilbert, Johnson and Keerthi's algorithm (1988). It works on cores: a
//! sphere's centre and a capsule's segment.

use glam::DVec3;

use super::pair::{Kind, Pair, Solid};
use crate::model::constants::GJK_ITERATIONS;

/// The index of the first point that lies farthest along `direction`.
pub fn farthest(points: &[DVec3], direction: DVec3) -> usize {
    let heights = points.iter().map(|point| point.dot(direction)).enumerate();
    heights.fold((0, f64::MIN), |best, next| if next.1 > best.1 { next } else { best }).0
}

/// The point of the core that lies farthest along `direction`, with the core shrunk by `scale`.
pub fn support(solid: &Solid, direction: DVec3, scale: f64) -> DVec3 {
    let local = solid.axes.transpose() * direction;
    let (point, inside) = match &solid.kind {
        Kind::Triangle(corners, _) => (corners[farthest(corners, local)], corners.iter().sum::<DVec3>() / 3.0),
        Kind::Hull(hull) => {
            let middle = hull.middle();
            (hull.vertices[farthest(&hull.vertices, local)] - middle, hull.unit_mass.centre - middle)
        }
        Kind::Cylinder => {
            let rim = local.with_y(0.0).normalize_or_zero() * solid.half.x;
            (rim.with_y(solid.half.y.copysign(local.y)), DVec3::ZERO)
        }
        Kind::Box | Kind::Capsule | Kind::Sphere => ((solid.half - solid.rounding()) * local.signum(), DVec3::ZERO),
    };
    solid.axes * inside.lerp(point, scale)
}

/// The gap along `normal` with B at `offset`: the true distance at the best normal, and less at any other.
pub fn gap_along(pair: &Pair, normal: DVec3, offset: DVec3) -> f64 {
    let cores = offset + support(&pair.b, -normal, 1.0) - support(&pair.a, normal, 1.0);
    normal.dot(cores) - pair.a.rounding() - pair.b.rounding()
}

/// A point of B − A, with the point of A that it came from.
#[derive(Clone, Copy)]
pub struct Vertex {
    pub between: DVec3,
    pub on_a: DVec3,
}

/// The shortest vector from A's core to B's. Where they overlap it is meaningless, and `gap_along` shows that.
pub fn nearest(pair: &Pair, offset: DVec3, scale: f64, guess: DVec3) -> Vertex {
    let vertex = |direction: DVec3| {
        let on_a = support(&pair.a, direction, scale);
        Vertex { between: offset + support(&pair.b, -direction, scale) - on_a, on_a }
    };
    let mut best = vertex(guess);
    // The simplex is always a triangle, whose corners may coincide.
    let mut simplex = [best; 3];
    for _ in 0..GJK_ITERATIONS {
        let (new, before) = (vertex(best.between), best.between.length_squared());
        if before - best.between.dot(new.between) <= 1e-6 * before {
            break;
        }
        let [p, q, r] = simplex;
        for face in [[new, p, q], [new, q, r], [new, r, p]] {
            let weights = nearest_weights(face.map(|corner| corner.between));
            let blend = |of: fn(&Vertex) -> DVec3| (0..3).map(|i| of(&face[i]) * weights[i]).sum::<DVec3>();
            let candidate = Vertex { between: blend(|v| v.between), on_a: blend(|v| v.on_a) };
            if candidate.between.length_squared() < best.between.length_squared() {
                (best, simplex) = (candidate, face);
            }
        }
        if best.between.length_squared() >= before {
            break;
        }
    }
    best
}

/// The weights of the triangle's point nearest the origin. The edge opposite `a` is known to be no nearer.
fn nearest_weights([a, b, c]: [DVec3; 3]) -> DVec3 {
    let (ab, ac) = (b - a, c - a);
    let normal = ab.cross(ac);
    let area = normal.length_squared();
    if area > 1e-10 * ab.length_squared() * ac.length_squared() {
        let (on_b, on_c) = (ac.cross(a).dot(normal) / area, a.cross(ab).dot(normal) / area);
        if on_b >= 0.0 && on_c >= 0.0 && on_b + on_c <= 1.0 {
            return DVec3::new(1.0 - on_b - on_c, on_b, on_c);
        }
    }
    let [on_b, on_c] = [ab, ac].map(|edge| (-a.dot(edge) / edge.length_squared().max(1e-30)).clamp(0.0, 1.0));
    if (a + ab * on_b).length_squared() <= (a + ac * on_c).length_squared() {
        DVec3::new(1.0 - on_b, on_b, 0.0)
    } else {
        DVec3::new(1.0 - on_c, 0.0, on_c)
    }
}
