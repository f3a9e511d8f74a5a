use super::*;
use crate::model::geometry::solid::Solid;
use crate::model::geometry::split::MAX_CONVEX_PARTS;

/// Checks that the parts cover the solid and add at most the share `spare` to its volume, in the model's own pose
/// and in two others, with its coordinates rounded as a file would. Returns the most parts that it took.
#[track_caller]
fn check(model: &Model, spare: f64) -> usize {
    let mut rng = Rng::with_seed(1);
    let counts = [DQuat::IDENTITY, random_turn(&mut rng), random_turn(&mut rng)].map(|turn| {
        let mesh = model.clone().moved(|vertex| (turn * vertex + DVec3::X).as_vec3().as_dvec3()).mesh();
        let (parts, solid) = (mesh.convex_parts().unwrap(), Solid::new(&mesh.0).unwrap());
        let added = parts.iter().map(|part| part.0.unit_mass.mass).sum::<f64>() / solid.unit_mass.mass - 1.0;
        assert!(added.abs() <= spare && parts.len() <= MAX_CONVEX_PARTS, "{} parts add {added}", parts.len());

        let (min, max) = mesh.bounds();
        let inner = (0..2000).map(|_| min.midpoint(max) + random_point(&mut rng) * (max - min) / 2.0);
        let inner = inner.filter(|&point| mesh.0.winding_number(point, |index| solid.facing[index]) > 0);
        for point in inner.chain(mesh.vertices().iter().copied()) {
            assert!(parts.iter().any(|part| height_over(part, point) < part.error() + 1e-3), "{point} is in no part");
        }
        parts.len()
    });
    counts.into_iter().max().unwrap()
}

#[test]
fn a_convex_mesh_is_one_hull() {
    assert_eq!(check(&Model::of(&Shape::cuboid([1.0, 2.0, 0.01])), 1e-4), 1);
    assert_eq!(check(&Model::of(&Shape::cylinder(1.0, 3.0)), 1e-4), 1);
    assert_eq!(Model::of(&Shape::sphere(1.0)).mesh().convex_parts().unwrap().len(), 1);
}

#[test]
fn solids_with_a_few_flat_faces_are_split_exactly() {
    let washer = Model::lathe(&[(1.0, 0.0), (2.0, 0.0), (2.0, 0.02), (1.0, 0.02)], 6);
    let bolt = Model::lathe(&[(0.0, 0.0), (0.3, 0.0), (0.3, 3.0), (0.7, 3.0), (0.7, 3.4), (0.0, 3.4)], 12);
    let sealed = Model::of(&Shape::cube(2.0)).and(Model::of(&Shape::cube(1.6)).inside_out());
    let counts =
        [Model::cup(4).miswound(&mut Rng::with_seed(2)), washer, bolt, sealed].map(|model| check(&model, 1e-3));
    assert_eq!(counts, [5, 6, 2, 6]);
}

#[test]
fn a_round_cup_keeps_its_base_and_its_inner_floor() {
    check(&Model::cup(48), 0.03);
    let mesh = Model::cup(48).mesh();
    let is_filled = |point| mesh.convex_parts().unwrap().iter().any(|part| height_over(part, point) < 1e-9);
    let mut rng = Rng::with_seed(3);
    for _ in 0..200 {
        let at = random_point(&mut rng).with_y(0.0).normalize() * 0.97 * rng.f64().sqrt();
        let filled = [-0.001, 0.001, 0.499, 0.501, 1.9].map(|y| is_filled(at.with_y(y)));
        assert_eq!(filled, [false, true, true, false, false], "at {at}");
    }
}

#[test]
fn curved_solids_keep_their_hollows() {
    let arc =
        |radius: f64, turns: f64, step: u32| glam::DVec2::from_angle(TAU * turns * f64::from(step) / 12.0) * radius;
    let ring: Vec<_> = (0..12).map(|step| arc(0.3, 1.0, step)).map(|at| (1.0 + at.x, at.y)).collect();
    check(&Model::lathe(&ring, 40), 0.05);
    let wall = (0..=12).map(|step| arc(1.0, 0.25, step)).chain((0..=12).rev().map(|step| arc(0.85, 0.25, step)));
    check(&Model::lathe(&wall.map(|at| (at.y, -at.x)).collect::<Vec<_>>(), 32), 0.15);
}

#[test]
fn overlapping_shells_stay_whole() {
    let beam = |size: [f64; 3]| Model::of(&Shape::cuboid(size));
    assert_eq!(check(&beam([3.0, 0.3, 0.2]).and(beam([0.2, 3.0, 0.3])).and(beam([0.3, 0.2, 3.0])), 1e-4), 3);
}

#[test]
fn the_same_mesh_gives_the_same_parts() {
    let [first, second] = [(); 2].map(|()| format!("{:?}", Model::cup(20).mesh().convex_parts().unwrap()));
    assert_eq!(first, second);
}
