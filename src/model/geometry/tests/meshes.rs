use super::*;
use crate::model::geometry::bounds_of;
use crate::model::geometry::mesh::{LEAF_TRIANGLES, OPEN_EDGE, PATCH_TRIANGLES};

fn cube(edge: f64) -> Model {
    Model::of(&Shape::cube(edge))
}

fn volume(model: &Model) -> f64 {
    (model.mesh().unit_mass().unwrap().mass * 1e6).round() / 1e6
}

#[test]
fn rounded_copies_are_welded_and_junk_is_dropped() {
    let mut model = cube(1.0).and(cube(1.0).moved(|vertex| vertex * (1.0 + 1e-7)));
    model.vertices.extend([dvec3(0.0, -0.5, -0.5), DVec3::ONE]);
    model.triangles.extend([[0, 0, 1], [0, 16, 1], [3, 11, 17]]);
    let mesh = model.mesh();
    assert_eq!((mesh.vertices().len(), mesh.triangles().len()), (8, 12));
    assert_eq!(mesh.bounds(), (DVec3::splat(-0.5), DVec3::splat(0.5)));
}

#[test]
fn a_bend_follows_the_triangles_own_winding_and_not_its_neighbours() {
    for degrees in [-170.0, -90.0, -20.0, 0.0, 45.0, 90.0, 179.0_f64] {
        let (sin, cos) = degrees.to_radians().sin_cos();
        // The first triangle faces up, and its edge along z has +x outward.
        let vertices = vec![DVec3::Z, DVec3::ZERO, DVec3::NEG_X, dvec3(cos, -sin, 0.3)];
        for (neighbour, sign) in [([1, 0, 3], 1.0), ([0, 1, 3], -1.0)] {
            let mesh = Model { vertices: vertices.clone(), triangles: vec![[0, 1, 2], neighbour] }.mesh();
            let wanted = (degrees / 2.0).to_radians().tan();
            for (bends, sign) in mesh.0.bends.iter().zip([1.0, sign]) {
                assert!((bends[0] - sign * wanted).abs() < 1e-9, "{degrees}: {bends:?}");
                assert_eq!(bends[1..], [OPEN_EDGE; 2]);
            }
        }
    }
}

#[test]
fn a_t_junction_is_no_open_edge() {
    for has_sliver in [false, true] {
        let mut model = cube(1.0);
        let [a, b, c] = model.triangles.swap_remove(0);
        model.vertices.push(model.vertices[a as usize].lerp(model.vertices[b as usize], 0.3));
        model.triangles.extend([[a, 8, c], [8, b, c]].into_iter().chain(has_sliver.then_some([a, b, 8])));
        assert!(model.mesh().0.bends.as_flattened().iter().all(|&bend| bend.abs() < 1e-9 || (bend - 1.0).abs() < 1e-9));
        assert_eq!(volume(&model), 1.0);
    }
}

#[test]
fn the_hierarchy_holds_each_triangle_once_in_tight_boxes() {
    let mesh = Model::cup(701).mesh();
    let mut next = 0;
    assert!(mesh.0.patches.len() > 4);
    for patch in &mesh.0.patches {
        assert_eq!(patch.nodes[0].skip as usize, patch.nodes.len());
        for (index, node) in patch.nodes.iter().enumerate() {
            let under = patch.nodes[index..node.skip as usize].iter().flat_map(|node| node.triangles.clone());
            assert!(under.clone().count() <= PATCH_TRIANGLES && node.triangles.len() <= LEAF_TRIANGLES);
            let points = under.flat_map(|at| corners(mesh.vertices(), mesh.triangles()[at as usize]));
            assert_eq!(bounds_of(points), (node.min, node.max));
            assert_eq!(node.triangles.start, next);
            next = node.triangles.end;
        }
    }
    assert_eq!(next as usize, mesh.triangles().len());
}

#[test]
fn mass_does_not_depend_on_winding_or_place() {
    let (shape, centre) = (Shape::cuboid([1.0, 2.0, 3.0]), dvec3(5000.0, -3.0, 0.25));
    let model = Model::of(&shape).moved(|vertex| vertex + centre);
    let two_sided = model.clone().and(model.clone().inside_out());
    for model in [model.clone(), model.clone().inside_out(), model.miswound(&mut Rng::with_seed(1)), two_sided] {
        let wanted = MassProperties { centre, ..shape.unit_mass().unwrap() };
        assert_same_mass(model.mesh().unit_mass().unwrap(), wanted, 1e-10);
    }
}

#[test]
fn shells_add_up_and_cavities_subtract() {
    let hollow = cube(2.0).and(cube(1.0).inside_out());
    assert_eq!((volume(&hollow), volume(&hollow.clone().inside_out())), (7.0, 7.0));
    assert_eq!(volume(&hollow.and(cube(0.5))), 7.125);
    assert_eq!(volume(&cube(2.0).and(cube(1.0).moved(|vertex| DVec3::splat(5.0) - vertex))), 9.0, "a mirrored copy");
    for offset in [DVec3::X, DVec3::Y, DVec3::Z, dvec3(1.0, 1.0, 0.0), DVec3::ONE] {
        assert_eq!(volume(&cube(1.0).and(cube(1.0).moved(|vertex| vertex + offset))), 2.0, "touching at {offset}");
    }
}

#[test]
fn an_open_or_flat_mesh_has_no_mass() {
    let mut open = cube(1.0);
    open.triangles.pop();
    for message in [open.mesh().unit_mass().unwrap_err(), open.mesh().convex_parts().unwrap_err()] {
        let message = message.to_string();
        assert!(
            message.contains("not closed") && message.contains("3 edges") && message.contains("static"),
            "{message}"
        );
    }
    let vertices = vec![DVec3::ZERO, DVec3::X, dvec3(1.0, 1.0, 0.0), DVec3::Y];
    let envelope = Model { vertices, triangles: vec![[0, 1, 2], [0, 2, 3], [1, 0, 3], [1, 3, 2]] };
    assert!(envelope.mesh().unit_mass().unwrap_err().to_string().contains("flat"));
}

#[test]
fn bad_arrays_are_refused() {
    let refusal =
        |vertices: &[DVec3], triangles: &[[u32; 3]]| Shape::mesh(vertices, triangles).unwrap_err().to_string();
    assert!(refusal(&DVec3::AXES, &[]).contains("from 1 to"));
    assert!(refusal(&DVec3::AXES, &[[0, 1, 3]]).contains("vertex 3"));
    assert!(refusal(&DVec3::AXES, &[[0, 1, 1]]).contains("no area"));
    assert!(refusal(&[DVec3::X, DVec3::Y, DVec3::NAN], &[[0, 1, 2]]).contains("finite"));
    assert!(refusal(&DVec3::AXES.map(|axis| axis * 1e6), &[[0, 1, 2]]).contains("scale"));
}
