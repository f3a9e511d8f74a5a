use tumble::glam::DVec3;
use tumble::scene::{BUILT_INS, Scene};
use tumble::{BodyKind, Shape};

use crate::support::deepest_overlap;

fn dynamic_count(scene: &Scene) -> usize {
    scene.bodies.iter().filter(|body| body.kind == BodyKind::Dynamic).count()
}

#[test]
fn every_scene_is_valid_and_starts_without_overlap() {
    for built_in in BUILT_INS {
        for count in [1, 900] {
            let scene = Scene::built_in(built_in.name, Some(count), 3).unwrap();
            scene.bodies.iter().for_each(|body| body.validate().unwrap());
            assert!(scene.bodies.is_sorted_by_key(|body| body.kind == BodyKind::Dynamic), "{}", built_in.name);
            assert!(deepest_overlap(&scene.bodies) < 1e-6, "{} at {count}", built_in.name);
            if built_in.default_count.is_some() && count > 1 {
                assert!(
                    dynamic_count(&scene).abs_diff(count) < count / 8,
                    "{}: {}",
                    built_in.name,
                    dynamic_count(&scene)
                );
            }
        }
    }
}

#[test]
fn the_standard_scenes_have_their_published_sizes() {
    assert_eq!(dynamic_count(&Scene::built_in("walls", None, 1).unwrap()), 505_920 + 2);

    let ring = Scene::built_in("ring", None, 1).unwrap();
    let [_, bricks @ .., ball] = &ring.bodies[..] else { panic!("the ring is empty") };
    assert!(bricks.len().abs_diff(110_000) < 2_000, "{}", bricks.len());
    assert!((bricks[0].position.with_y(0.0).length() - 80.25).abs() < 1e-9);
    assert!((bricks[bricks.len() - 1].position.y - 19.75).abs() < 1e-9);
    assert_eq!((ball.shape.bounds().1.x, ball.velocity.length()), (8.0, 30.0));

    let Shape::Mesh(land) = &Scene::built_in("terrain", Some(1), 1).unwrap().bodies[0].shape else { panic!("no mesh") };
    assert_eq!(land.triangles().len(), 500_000);
}

/// These numbers must never change: users' results rest on them.
#[test]
fn a_seed_gives_the_same_pile_in_every_release() {
    let pile = Scene::built_in("pile", Some(1000), 1).unwrap();
    assert!(!pile.settings.sleeping);
    assert_eq!(pile.bodies[1].position, DVec3::new(-9.5, 22.0, 0.0));
    assert_eq!(pile.bodies[1004].position, DVec3::new(7.0, 32.0, 1.0));
    let turn = [0.6828011013777486, -0.43081263401792363, -0.3854588875463198, 0.44677127967163016];
    assert_eq!(pile.bodies[1004].rotation.to_array(), turn);
    assert_ne!(Scene::built_in("pile", Some(1000), 2).unwrap().bodies[5].rotation, pile.bodies[5].rotation);
}

#[test]
fn a_bad_name_or_count_is_refused() {
    let error = |name, count| Scene::built_in(name, Some(count), 1).unwrap_err().to_string();
    assert!(error("piramid", 5).contains("`pyramid`"));
    assert!(error("pile", 0).contains("at least one"));
    assert!(error("walls", usize::MAX).contains("too large"));
}
