//! Measures the figures of docs/accuracy.md: `cargo run --release --example accuracy [cpu]`.

use tumble::glam::{DQuat, DVec3};
use tumble::{Backend, Body, BodyState, Gpu, Part, Result, Settings, Shape, World, WorldBuilder};

const G: f64 = 9.81;
const SHOTS: usize = 900;

struct Lab(WorldBuilder);

impl Lab {
    /// The states after some seconds, with sleeping off.
    fn after(&self, seconds: f64, gravity: f64, bodies: impl IntoIterator<Item = Body>) -> Result<Vec<BodyState>> {
        let mut settings = Settings::default();
        (settings.sleeping, settings.gravity.y) = (false, -gravity);
        let mut world = self.0.clone().settings(settings).build()?;
        world.spawn_batch(bodies)?;
        (0..(60.0 * seconds) as u32).try_for_each(|_| world.step())?;
        world.states()
    }

    fn on_ground(&self, seconds: f64, bodies: impl IntoIterator<Item = Body>) -> Result<Vec<BodyState>> {
        self.after(seconds, G, bodies.into_iter().chain([Body::fixed(Shape::Plane)]))
    }

    fn laws(&self) -> Result<()> {
        let drop = -self.after(2.0, G, [cube(1.0, 0.0)])?[0].position.y;
        println!("Free fall for 2 s: {:+.2}% in distance", 100.0 * (drop / (2.0 * G) - 1.0));
        let slider = Body::dynamic(Shape::cuboid([1.0, 0.2, 1.0])).at([0.0, 0.1, 0.0]).with_velocity([5.0, 0.0, 0.0]);
        println!(
            "Sliding from 5 m/s: {:+.2}% in distance",
            100.0 * (self.on_ground(2.0, [slider])?[0].position.x * G / 25.0 - 1.0)
        );
        let end = self.on_ground(1.0, [ball(2.5).with_restitution(0.8)])?[0];
        let apex = end.position.y - 0.5 + end.velocity.y.powi(2) / (2.0 * G);
        println!("Bounce with e = 0.8: {:+.2}% in height", 100.0 * (apex / (0.64 * 2.0) - 1.0));

        let spin = DVec3::new(2.0, 12.0, 2.0);
        let slab = Body::dynamic(Shape::cuboid([0.1, 0.4, 1.0])).with_angular_velocity(spin);
        let (inertia, end) = (slab.mass_properties()?.inertia, self.after(20.0, 0.0, [slab])?[0]);
        let momentum = end.rotation * (inertia * (end.rotation.inverse() * end.angular_velocity));
        println!(
            "Tumbling for 20 s: {:.3}% in angular momentum",
            100.0 * momentum.distance(inertia * spin) / momentum.length()
        );
        Ok(())
    }

    fn loads(&self) -> Result<()> {
        for (count, edge) in [(10, 1.0), (20, 1.0), (50, 1.0), (10, 0.01)] {
            let column = (0..count).map(|i| cube(edge, (i as f64 + 0.5) * edge));
            let sag = (count as f64 - 0.5) * edge - self.on_ground(5.0, column)?[count - 1].position.y;
            println!("Column of {count} cubes of {edge} m: sags {:.1} mm", 1e3 * sag);
        }
        for ratio in [100.0, 1000.0] {
            let top = self.on_ground(3.0, [cube(1.0, 1.5).with_mass(ratio), cube(1.0, 0.5).with_mass(1.0)])?[0];
            println!("Mass ratio {ratio}: sags {:.1} mm", 1e3 * (1.5 - top.position.y));
        }
        for ratio in [10.0, 100.0] {
            let tray = Body::dynamic(Shape::cuboid([70.0, 1.0, 70.0])).at([0.0, 0.5, 0.0]).with_mass(2025.0 / ratio);
            let spot = |i: i32| [1.5 * f64::from(i % 45 - 22), 1.5, 1.5 * f64::from(i / 45 - 22)];
            let load = (0..2025).map(|i| cube(1.0, 0.0).at(spot(i)).with_mass(1.0));
            let sag = 0.5 - self.on_ground(1.5, [tray].into_iter().chain(load))?[0].position.y;
            println!("Tray under 2,025 cubes of {ratio} times its mass: sags {:.1} mm", 1e3 * sag);
        }
        Ok(())
    }

    fn impacts(&self) -> Result<()> {
        for gap in [0.0, 0.03] {
            let row =
                (1..5).map(|i| ball(f64::from(i) * (1.0 + gap))).chain([ball(-1.0).with_velocity([0.0, 2.0, 0.0])]);
            let last = self.after(1.5, 0.0, row.map(|ball| ball.with_restitution(1.0)))?[3];
            println!("Cradle with gaps of {gap} m: the last ball gets {:.0}% of the speed", 50.0 * last.velocity.y);
        }
        let pair = Shape::compound([0.0, 0.1].map(|x| Part::new(Shape::cube(0.05)).at([x, 0.0, 0.0])))?;
        let bar = |size: DVec3| Part::new(Shape::cuboid(size)).at(size / 2.0);
        let angle = Shape::compound([[0.4, 0.03, 0.03], [0.03, 0.4, 0.03]].map(|size| bar(size.into())))?;
        let shapes = [
            ("ball", Shape::sphere(0.02)),
            ("cube", Shape::cube(0.05)),
            ("capsule", Shape::capsule(0.02, 0.2)),
            ("cylinder", Shape::cylinder(0.05, 0.02)),
            ("rod of 1 × 0.02 m", Shape::cuboid([1.0, 0.02, 0.02])),
            ("tetrahedron", Shape::hull([DVec3::ZERO, DVec3::X * 0.3, DVec3::Y * 0.05, DVec3::Z * 0.1])?),
            ("compound of two cubes", pair),
            ("compound of two bars at a right angle", angle),
        ];
        let walls = [Shape::cuboid([1e3, 0.01, 1e3]), sheet()?];
        for (name, shape) in shapes {
            let (slab, mesh) = (self.shots_through(&shape, &walls[0])?, self.shots_through(&shape, &walls[1])?);
            println!("Of {SHOTS} shots of a {name}: {slab} pass a 1 cm slab, and {mesh} a mesh");
        }
        Ok(())
    }

    /// At 100 to 300 m/s and up to 300 rad/s about each axis; every other one bounces.
    fn shots_through(&self, shape: &Shape, wall: &Shape) -> Result<usize> {
        let mut rng = fastrand::Rng::with_seed(1);
        let shots = (0..SHOTS).map(|i| {
            let mut vector = || DVec3::new(rng.f64(), rng.f64(), rng.f64()) * 2.0 - 1.0;
            Body::dynamic(shape.clone())
                .at(DVec3::new(15.0 * (i % 30) as f64 - 220.0, 5.0, 15.0 * (i / 30) as f64 - 220.0) + 2.0 * vector())
                .with_rotation(DQuat::from_scaled_axis(3.0 * vector()))
                .with_velocity((0.3 * vector() - DVec3::Y).normalize() * (200.0 + 100.0 * vector().x))
                .with_angular_velocity(vector() * [0.0, 30.0, 300.0][i % 3])
                .with_restitution([0.0, 0.8][i % 2])
        });
        let end = self.after(0.4, 0.0, shots.chain([Body::fixed(wall.clone())]))?;
        let centre = Body::dynamic(shape.clone()).mass_properties()?.centre;
        Ok(end[..SHOTS].iter().filter(|state| (state.position + state.rotation * centre).y < 0.0).count())
    }
}

fn cube(edge: f64, height: f64) -> Body {
    Body::dynamic(Shape::cube(edge)).at([0.0, height, 0.0])
}

fn ball(height: f64) -> Body {
    Body::dynamic(Shape::sphere(0.5)).at([0.0, height, 0.0])
}

/// A flat square of 5 m cells.
fn sheet() -> Result<Shape> {
    let vertices: Vec<DVec3> =
        (0..201 * 201).map(|i| 5.0 * DVec3::new(f64::from(i / 201 - 100), 0.0, f64::from(i % 201 - 100))).collect();
    let corners = (0..200 * 200).map(|i| i / 200 * 201 + i % 200);
    Shape::mesh(&vertices, &corners.flat_map(|a| [[a, a + 1, a + 201], [a + 1, a + 202, a + 201]]).collect::<Vec<_>>())
}

fn main() -> Result<()> {
    let on_cpu = std::env::args().nth(1).is_some_and(|backend| backend == "cpu");
    let lab = Lab(if on_cpu { World::builder().backend(Backend::Cpu) } else { World::builder().gpu(Gpu::new()?) });
    lab.laws()?;
    lab.loads()?;
    lab.impacts()
}
