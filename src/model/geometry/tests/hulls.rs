use super::*;
use crate::model::limits::MAX_HULL_VERTICES;

/// The points of a lattice on and in a unit cube: most lie in a face or on an edge.
fn lattice() -> impl Iterator<Item = DVec3> {
    (0..125).map(|at| glam::ivec3(at % 5, at / 5 % 5, at / 25).as_dvec3() / 4.0 - 0.5)
}

#[test]
fn a_box_has_six_faces_however_it_is_turned_stretched_or_rounded() {
    let mut rng = Rng::with_seed(1);
    for round in 0..200 {
        let (turn, size) = (random_turn(&mut rng), (random_point(&mut rng) * 2.0).exp());
        let points = lattice().map(|point| turn * (point * size));
        let hull = hull(points.map(|point| if round % 2 == 0 { point } else { point.as_vec3().as_dvec3() }));
        assert_eq!((hull.vertices().len(), hull.0.faces.len(), hull.error()), (8, 6, 0.0), "round {round}");
        assert!((hull.0.unit_mass.mass / size.element_product() - 1.0).abs() < 1e-4, "round {round}");
    }
}

#[test]
fn mass_is_exact_for_foil_needles_and_far_from_the_origin() {
    for size in [dvec3(1.0, 3.0, 1.0), dvec3(8.0, 1.0 / 4096.0, 8.0), dvec3(0.001_953_125, 64.0, 0.001_953_125)] {
        for centre in [DVec3::ZERO, dvec3(65536.0, -4096.0, 5.0)] {
            let wanted = MassProperties { centre, ..Shape::cuboid(size).unit_mass().unwrap() };
            assert_same_mass(hull(lattice().map(|point| point * size + centre)).0.unit_mass, wanted, 1e-9);
        }
    }
}

#[test]
fn random_hulls_are_convex_and_hold_their_points() {
    let mut rng = Rng::with_seed(2);
    for round in 0..300 {
        // A coarse grid gives many repeated and coplanar points.
        let grid = [2.0, 5.0, 1e6][round % 3];
        let points: Vec<_> = (0..rng.usize(12..80)).map(|_| (random_point(&mut rng) * grid).round() / grid).collect();
        let hull = hull(points.iter().copied());
        assert!(points.iter().all(|&point| height_over(&hull, point) < 2e-4), "round {round}");
        assert_eq!(hull.triangles().len(), 2 * hull.vertices().len() - 4);
        for face in &hull.0.faces {
            for triangle in fan(&face.ring).map(|triangle| corners(hull.vertices(), triangle)) {
                assert!(area_normal(triangle).normalize().dot(face.normal) > 0.999, "round {round}");
                assert!((face.normal.dot(triangle[2]) - face.offset).abs() < 2e-4, "round {round}");
            }
        }
    }
}

#[test]
fn a_prism_keeps_each_cap_whole() {
    let hull = hull(Model::of(&Shape::cylinder(1.0, 0.2)).vertices);
    assert_eq!((hull.vertices().len(), hull.0.faces.len(), hull.error()), (64, 34, 0.0));
}

#[test]
fn a_large_hull_is_simplified_and_reports_its_true_error() {
    use parry3d_f64::{math::Vector, query::PointQuery, shape::ConvexPolyhedron};

    let mut rng = Rng::with_seed(3);
    let points: Vec<DVec3> = (0..2000).map(|_| random_point(&mut rng).normalize()).collect();
    let hull = hull(points.iter().copied());
    assert_eq!(hull.vertices().len(), MAX_HULL_VERTICES);
    let convert = |point: &DVec3| Vector::from_array(point.to_array());
    let oracle = ConvexPolyhedron::from_convex_hull(&hull.vertices().iter().map(convert).collect::<Vec<_>>()).unwrap();
    let worst = points.iter().map(|point| oracle.distance_to_local_point(convert(point), true)).fold(0.0, f64::max);
    assert!((hull.error() - worst).abs() < 1e-4 && worst < 0.1, "{} against {worst}", hull.error());
}

#[test]
fn points_that_make_no_solid_are_refused() {
    let refusal = |change: &dyn Fn(DVec3) -> DVec3| Shape::hull(lattice().map(change)).unwrap_err().to_string();
    assert!(Shape::hull(DVec3::AXES).unwrap_err().to_string().contains("at least 4"));
    assert!(refusal(&|point| DQuat::from_rotation_x(1.0) * point.with_y(0.0)).contains("flat"));
    assert!(refusal(&|point| point.with_y(point.y * 1e-5)).contains("flat"));
    assert!(refusal(&|point| DVec3::splat(point.x)).contains("flat"));
    assert!(refusal(&|point| point.recip()).contains("finite"));
    assert!(refusal(&|_| DVec3::ONE).contains("span"));
    assert!(refusal(&|point| point * 1e300).contains("span"));
    assert!(refusal(&|point| point + 1e7).contains("from the origin"));
}
