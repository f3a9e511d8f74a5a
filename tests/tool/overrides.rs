use tumble::scene::{Loader, Scene};
use tumble::{BodyKind, Mass};

const TEXT: &str = r#"
    material.steel = { density = 7850 }
    shape.ball = { type = "sphere", radius = 1 }
    body = [{ name = "left", shape = "ball", material = "steel" }, { name = "right", shape = "ball", density = 5 }]
    lattice = [{ shape = "ball", counts = [1, 1, 1] }]
"#;

fn with(assignments: &[&str]) -> tumble::Result<Scene> {
    assignments.iter().fold(Loader::new(), |loader, &assignment| loader.set(assignment)).parse(TEXT)
}

#[test]
fn an_override_reaches_any_key_of_a_file() {
    let Scene { settings, bodies, .. } = with(&[
        "substeps=4",
        "world.gravity = [0, 0, -1]",
        "material.steel.friction=0.25",
        "shape.ball.radius=2",
        "body.right.mass=3",
        "body.0.kind=static",
        "body.*.restitution=0.5",
        "lattice.counts=[2, 1, 1]",
        "lattice.0.counts.1=3",
    ])
    .unwrap();
    assert_eq!((settings.substeps, settings.gravity.z, bodies.len()), (Some(4), -1.0, 2 + 6));
    assert_eq!(
        (bodies[0].material.friction, bodies[0].kind, bodies[1].mass),
        (0.25, BodyKind::Static, Mass::Total(3.0))
    );
    assert_eq!([0, 1, 2].map(|index| bodies[index].material.restitution), [0.5, 0.5, 0.0]);
    assert_eq!(bodies[7].shape.bounds().1.x, 2.0);
}

#[test]
fn a_bad_override_is_named_with_its_remedy() {
    let cases = [
        ("substeps", "key=value"),
        ("world.substep=4", "`substeps`"),
        ("world.dt=fast", "a number"),
        ("world.gravity=[0, 1", "array"),
        ("body.rihgt.mass=1", "`right`"),
        ("body.2.mass=1", "below 2"),
        ("body.left.mass=-1", "mass is -1"),
        ("material.steal.friction=1", "`steel`"),
        ("emitter.rate=5", "no [[emitter]]"),
        ("body.left.name.first=x", "set it whole"),
    ];
    for (assignment, words) in cases {
        let error = with(&["sleeping=false", assignment]).unwrap_err().to_string();
        assert!(error.contains(assignment) && error.contains(words), "{error}");
    }
}

#[test]
fn a_built_in_scene_takes_settings_and_bodies_or_stays_as_it_was() {
    let mut scene = Loader::new().set("body.ball.kind=static").set("dt=0.01").built_in("ice", None, 1).unwrap();
    assert_eq!((scene.bodies[4].kind, scene.bodies[4].velocity.x, scene.settings.dt), (BodyKind::Static, 5.0, 0.01));
    let before = scene.to_toml();
    for assignment in ["body.*.kind=dynamic", "dt=-1", "emitter.rate=1", "body.ball.colour=red"] {
        assert!(scene.set(assignment).unwrap_err().is_bad_input());
    }
    assert_eq!(scene.to_toml(), before);
}
