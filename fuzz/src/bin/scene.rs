//! Reads the input as a scene file. What follows a form feed is an override.
#![no_main]

use std::sync::Once;

use tumble::scene::{Loader, Scene};
use tumble_fuzz::scratch_file;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    static MESH: Once = Once::new();
    MESH.call_once(|| drop(scratch_file("step.obj", include_bytes!("../../seeds/mesh/step.obj"))));

    let mut sections = bytes.splitn(2, |&byte| byte == 0x0c);
    let path = scratch_file("a.toml", sections.next().unwrap_or_default());
    let assignment = sections.next().map(String::from_utf8_lossy);
    let loader = || Loader::new().max_bodies(200);
    if let Some(assignment) = &assignment {
        let _ = loader().set(assignment.clone()).load(&path);
    }
    let Ok(mut scene) = loader().load(&path) else { return };
    if let Some(assignment) = &assignment {
        let _ = scene.set(assignment);
    }
    scene.bodies.iter().for_each(|body| body.validate().expect("a scene holds only valid bodies"));
    let again = Scene::from_toml(&scene.to_toml()).expect("a scene that was written can be read");
    assert_eq!(again.bodies.len(), scene.bodies.len());
});
