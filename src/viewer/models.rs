//! A scene for a file that holds only a model: copies of it fall on a floor.

use std::path::Path;

use glam::{DQuat, DVec3};

use crate::output::extension_of;
use crate::scene::{Loader, Scene, is_gltf_without_physics};
use crate::{Body, MeshFile, Result, Shape};

/// The copies stand in a cube with this many a side.
const SIDE: usize = 3;
/// Wider than the diagonal of a metre cube, so that no two overlap however they are turned, m.
const PITCH: f64 = 1.8;

pub fn is_model(path: &Path, loader: &Loader) -> bool {
    match extension_of(path).as_str() {
        "obj" | "stl" => true,
        "gltf" | "glb" => is_gltf_without_physics(path, &loader.files()),
        _ => false,
    }
}

/// A model's units are unknown, so its longest side is made a metre.
pub fn falling_copies(path: &Path, loader: &Loader) -> Result<Scene> {
    let file = MeshFile::read_from(path, &loader.files())?;
    let summary = file.summary()?;
    let scale = (summary.max - summary.min).max_element().recip();
    let (file, middle) = (file.scaled(scale), scale * summary.min.midpoint(summary.max));
    let shape = if summary.volume.is_some() { file.to_mesh()? } else { file.to_hull()? };
    let as_hull = if summary.volume.is_some() { "" } else { ", and as its convex hull, since it is not closed" };
    log::warn!("{} is a model and no scene, so copies of it are dropped: 1 m long{as_hull}", path.display());

    let copy = |index: usize| {
        let cell = DVec3::from([index % SIDE, index / (SIDE * SIDE), index / SIDE % SIDE].map(|at| at as f64));
        let rotation = DQuat::from_scaled_axis(DVec3::new(1.3, 2.1, 3.4).map(|rate| (rate * index as f64).sin()));
        let place = PITCH * (cell + DVec3::new(-1.0, 1.0, -1.0));
        Body::dynamic(shape.clone()).with_rotation(rotation).at(place - rotation * middle).with_rolling_resistance(0.02)
    };
    let mut scene = Scene::default();
    scene.bodies.push(Body::fixed(Shape::Plane).named("floor"));
    scene.bodies.extend((0..SIDE.pow(3)).map(copy));
    loader.overridden(scene)
}

#[cfg(test)]
mod tests {
    use super::*;

    const WEDGE: &str = "v 500 0 0\nv 590 0 0\nv 500 20 0\nv 500 0 10\nf 1 3 2\nf 1 2 4\nf 1 4 3\n";

    #[test]
    fn a_model_of_any_size_and_origin_falls_from_above_the_floor() {
        for (text, is_closed) in [(format!("{WEDGE}f 2 3 4"), true), (WEDGE.into(), false)] {
            let (path, loader) = (Path::new("Wedge.OBJ"), Loader::new().file("Wedge.OBJ", text.as_bytes()));
            assert!(is_model(path, &loader));
            for body in &falling_copies(path, &loader).unwrap().bodies[1..] {
                let (min, max) = body.shape.bounds();
                assert!(((max - min).max_element() - 1.0).abs() < 1e-6);
                assert!((body.position + body.rotation * min.midpoint(max)).y > PITCH - 1e-6);
                assert_eq!(matches!(body.shape, Shape::Mesh(_)), is_closed);
            }
        }
    }
}
