//! Masonry. `ring` and `walls` follow the scenes of "Augmented Vertex Block Descent" (SIGGRAPH 2025).

use std::f64::consts::{PI, TAU};

use glam::{DQuat, DVec3};

use super::{Scene, floor, ground};
use crate::{Body, Shape};

const BRICK: DVec3 = DVec3::new(1.0, 0.5, 0.5);
/// The space between neighbours in a course, m.
const JOINT: f64 = 0.02;
const BALL_SPEED: f64 = 30.0;

pub fn pyramid(count: usize) -> Scene {
    let base = triangle_base(count);
    let mut bodies = vec![floor(400.0_f64.max(2.0 * base as f64), 0.6)];
    bodies.extend(triangle(base).map(|spot| Body::dynamic(Shape::cube(1.0)).at(spot).with_friction(0.6)));
    Scene::of(bodies)
}

/// At 110,000 bricks: an inner radius of 80 m and 40 courses, 10 rows deep at the foot and one fewer every 4
/// courses. Other counts scale all three directions alike.
pub fn ring(count: usize) -> Scene {
    let scale = (count as f64 / 110_000.0).cbrt();
    let courses = ((40.0 * scale).round() as usize).max(1);
    let rows_in = |course: usize| (courses - course).div_ceil(4);
    let all_rows: usize = (0..courses).map(rows_in).sum();
    // Rounding the courses changes the count, which the radius takes up. The full size has 500 bricks a row.
    let inner = (80.0 * count as f64 / all_rows as f64 / 500.0).max(2.0);
    // A straight brick's corners stand proud of the circle.
    let row_pitch = BRICK.z + JOINT / 4.0 + BRICK.x * BRICK.x / (8.0 * inner);

    let mut bodies = vec![ground(0.5)];
    for course in 0..courses {
        for row in 0..rows_in(course) {
            let face = inner + row as f64 * row_pitch;
            let around = (PI / ((BRICK.x + JOINT) / 2.0 / face).atan()).floor();
            bodies.extend((0..around as usize).map(|index| {
                let turn = DQuat::from_rotation_y(TAU * (index as f64 + 0.5 * (course % 2) as f64) / around);
                let spot = DVec3::new(0.0, (course as f64 + 0.5) * BRICK.y, face + BRICK.z / 2.0);
                brick(turn * spot).with_rotation(turn)
            }));
        }
    }
    let radius = (8.0 * scale).max(0.5);
    let start = inner + rows_in(0) as f64 * row_pitch + 2.0 * radius;
    bodies.push(ball(radius, 10.0, 0.0, start));
    Scene::of(bodies).without_sleep()
}

/// At 505,920 bricks: 16 × 68 triangular walls of base 30. Other counts have fewer walls, and at last smaller ones.
pub fn walls(count: usize) -> Scene {
    const ROW_PITCH: f64 = 5.0;
    let base = triangle_base(count.div_ceil(8)).min(30);
    let wall_count = count as f64 / (base * (base + 1) / 2) as f64;
    let columns = (wall_count * 16.0 / 68.0).sqrt().round().max(2.0);
    let rows = (wall_count / columns).round().max(1.0);
    let column_pitch = (base as f64 + 2.0) * (BRICK.x + JOINT);
    let column_x = |column: f64| (column - (columns - 1.0) / 2.0) * column_pitch;
    let front = (rows - 1.0) / 2.0 * ROW_PITCH;

    let mut bodies = vec![ground(0.5)];
    for row in 0..rows as usize {
        for column in 0..columns as usize {
            let foot = DVec3::new(column_x(column as f64), 0.0, front - row as f64 * ROW_PITCH);
            bodies.extend(triangle(base).map(|spot| brick(foot + spot * (BRICK + JOINT * DVec3::X))));
        }
    }
    let (radius, middle) = (4.3 * base as f64 / 30.0, (columns / 2.0).floor());
    bodies.extend([middle - 1.0, middle].map(|column| ball(radius, 50.0, column_x(column), front + 3.0 * radius)));
    Scene::of(bodies).without_sleep()
}

fn brick(position: DVec3) -> Body {
    Body::dynamic(Shape::cuboid(BRICK)).at(position)
}

/// A ball that rolls along −z, `heaviness` times as dense as the bricks.
fn ball(radius: f64, heaviness: f64, x: f64, z: f64) -> Body {
    Body::dynamic(Shape::sphere(radius))
        .named("ball")
        .at([x, radius, z])
        .with_density(1000.0 * heaviness)
        .with_velocity([0.0, 0.0, -BALL_SPEED])
        .with_angular_velocity([-BALL_SPEED / radius, 0.0, 0.0])
}

/// The base of the largest triangle of at most `count` blocks.
fn triangle_base(count: usize) -> usize {
    ((8 * count + 1).isqrt() - 1) / 2
}

/// The centres of unit blocks in a triangle on y = 0, in running bond.
fn triangle(base: usize) -> impl Iterator<Item = DVec3> {
    (0..base).flat_map(move |course| {
        let length = base - course;
        (0..length).map(move |index| DVec3::new(index as f64 - (length - 1) as f64 / 2.0, course as f64 + 0.5, 0.0))
    })
}
