//! A batch's worlds, side by side.

use tumble::glam::DVec3;
use tumble::render::{Camera, Colouring, Grid, Renderer, View};
use tumble::{Backend, Batch, Body, Joint, Mass, Shape, World, WorldBuilder};

use crate::pictures::GPU;

const SIZE: [u32; 2] = [240, 160];
const PIVOT: DVec3 = DVec3::new(0.0, 3.0, 0.0);

fn builders() -> [WorldBuilder; 2] {
    [World::builder().gpu(GPU.clone()), World::builder().backend(Backend::Cpu)]
}

/// A plane, and a red cube on a rod.
fn pendulums(builder: WorldBuilder, worlds: usize) -> Batch {
    let mut cube = Body::dynamic(Shape::cube(1.0)).at([2.0, 3.0, 0.0]);
    cube.colour = Some([220, 30, 30]);
    Batch::new(builder, worlds, [Body::fixed(Shape::Plane), cube], [(None, 1, Joint::rod(PIVOT, [2.0, 3.0, 0.0]))])
        .unwrap()
}

/// One world that has the bodies and rods of these worlds, each where its cell should be.
fn laid_out(batch: &mut Batch, worlds: &[usize], masses: &[f64], spacing: f64) -> World {
    let mut all = World::builder().backend(Backend::Cpu).build().unwrap();
    all.spawn(Body::fixed(Shape::Plane)).unwrap();
    let cube = batch.common().bodies().nth(1).unwrap().1.clone();
    for (cell, &world) in worlds.iter().enumerate() {
        let (state, offset) =
            (batch.states(world, 1).unwrap()[0], DVec3::new((cell % 2) as f64, 0.0, (cell / 2) as f64) * spacing);
        let mut body = cube.clone().at(state.position + offset).with_rotation(state.rotation);
        body.mass = Mass::Total(masses[world]);
        let body = all.spawn(body).unwrap();
        all.add_joint(None, body, Joint::rod(PIVOT + offset, state.position + offset)).unwrap();
    }
    all
}

fn differing_pixels(a: &[u8], b: &[u8]) -> usize {
    a.chunks(4).zip(b.chunks(4)).filter(|(a, b)| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > 8)).count()
}

#[test]
fn a_moving_grid_looks_like_one_world_with_all_its_bodies() {
    let mut renderer = Renderer::new(&GPU);
    for builder in builders() {
        let (mut batch, worlds) = (pendulums(builder, 5), [4, 0, 2]);
        let kicks = [0.0, 1.0, -6.0, 3.0, 4.0].map(|speed| (speed * DVec3::Y, DVec3::ZERO));
        batch.set_velocities(.., 1, &kicks).unwrap();
        let grid = Grid::new(&batch, worlds).unwrap().with_spacing(5.0).unwrap();
        let mut view = View::new(grid.framing(Camera::default(), SIZE));
        view.camera.distance *= 1.5;
        let (mut masses, mut last) = ([1000.0; 5], vec![0; 4 * 240 * 160]);
        for colouring in [Colouring::Body, Colouring::Body, Colouring::Mass] {
            (0..8).for_each(|_| batch.step().unwrap());
            view.colouring = colouring;
            if colouring == Colouring::Mass {
                renderer.grid_picture(&mut batch, &grid, &view, SIZE).unwrap();
                masses = [10.0, 1e6, 100.0, 1e6, 1000.0];
                batch.set_masses(.., 1, &masses).unwrap();
            }
            let drawn = renderer.grid_picture(&mut batch, &grid, &view, SIZE).unwrap();
            // The same renderer draws both, so it must also forget the one for the other.
            let wanted = renderer.picture(&mut laid_out(&mut batch, &worlds, &masses, 5.0), &view, SIZE).unwrap();
            assert!(differing_pixels(&drawn, &wanted) <= 4, "{} pixels differ", differing_pixels(&drawn, &wanted));
            assert!(differing_pixels(&drawn, &last) > 200);
            last = drawn;
        }
    }
}

#[test]
fn cells_have_room_for_what_moves_and_not_for_a_wide_floor() {
    let floor = Body::fixed(Shape::cuboid([200.0, 1.0, 200.0])).at([0.0, -0.5, 0.0]);
    let bodies = [floor, Body::dynamic(Shape::cube(1.0)).at([0.0, 0.5, 0.0])];
    let mut batch = Batch::new(builders()[1].clone(), 3, bodies, []).unwrap();
    let mut grid = Grid::new(&batch, ..).unwrap();
    assert_eq!(grid.spacing(), 1.3);
    batch.set_poses(2, 1, &[(DVec3::new(0.0, 0.5, 9.0), Default::default())]).unwrap();
    grid.fit(&mut batch).unwrap();
    assert_eq!([grid.offset(1), grid.offset(2)], [13.0 * DVec3::X, 13.0 * DVec3::Z]);
    let camera = grid.framing(Camera::default(), SIZE);
    for (cell, state) in batch.states(.., 1).unwrap().iter().enumerate() {
        let [x, y] = camera.pixel_of(state.position + grid.offset(cell), SIZE).unwrap();
        assert!((0.0..240.0).contains(&x) && (0.0..160.0).contains(&y) && camera.distance < 80.0, "{camera:?}");
    }
}

#[test]
fn a_bad_grid_is_refused() {
    let [mut small, large] = [2, 4].map(|worlds| pendulums(builders()[1].clone(), worlds));
    let (grid, view) = (Grid::new(&large, ..).unwrap(), View::new(Camera::default()));
    let refusals = [
        (Grid::new(&small, 0..0).map(drop), "at least one"),
        (Grid::new(&small, [1, 1]).map(drop), "1 twice"),
        (grid.clone().with_spacing(f64::NAN).map(drop), "spacing"),
        (grid.clone().fit(&mut small), "there are 2"),
        (Renderer::new(&GPU).grid_picture(&mut small, &grid, &view, SIZE).map(drop), "there are 2"),
    ];
    refusals
        .into_iter()
        .for_each(|(outcome, words)| assert!(outcome.unwrap_err().to_string().contains(words), "{words}"));
}
