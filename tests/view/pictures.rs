//! What the renderer puts at known pixels.

use std::sync::LazyLock;

use tumble::glam::{DQuat, DVec3};
use tumble::render::{Camera, Colouring, Line, Renderer, View};
use tumble::{Backend, Body, BodyHandle, Gpu, Part, Settings, Shape, World, wgpu};

const SIZE: [u32; 2] = [200, 150];
/// The direction of the sun, from docs/viewer.md.
const SUN: DVec3 = DVec3::new(-0.4, 0.7, 0.6);

/// With WebGPU's default limits and no optional feature.
pub static GPU: LazyLock<Gpu> = LazyLock::new(|| {
    let adapter =
        Gpu::adapters().into_iter().next().expect("the picture tests need an adapter: install a Vulkan driver");
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    Gpu::from_device(device, queue).unwrap()
});

struct Studio {
    world: World,
    handles: Vec<BodyHandle>,
    renderer: Renderer,
    view: View,
}

struct Picture {
    pixels: Vec<u8>,
    camera: Camera,
    size: [u32; 2],
}

impl Studio {
    fn on(backend: Backend, bodies: impl IntoIterator<Item = Body>) -> Self {
        let builder =
            if backend == Backend::Cpu { World::builder().backend(backend) } else { World::builder().gpu(GPU.clone()) };
        let mut world = builder.build().unwrap();
        let handles = world.spawn_batch(bodies).unwrap();
        let mut camera = Camera::default();
        (camera.target, camera.distance, camera.yaw, camera.pitch) = (DVec3::Y, 14.0, 0.0, 0.5);
        Self { world, handles, renderer: Renderer::new(&GPU), view: View::new(camera) }
    }

    fn new(bodies: impl IntoIterator<Item = Body>) -> Self {
        Self::on(Backend::Gpu, bodies)
    }

    fn shoot(&mut self) -> Picture {
        self.shoot_at(SIZE)
    }

    fn shoot_at(&mut self, size: [u32; 2]) -> Picture {
        Picture {
            pixels: self.renderer.picture(&mut self.world, &self.view, size).unwrap(),
            camera: self.view.camera,
            size,
        }
    }

    fn body_at(&mut self, point: impl Into<DVec3>) -> Option<BodyHandle> {
        let pixel = self.view.camera.pixel_of(point.into(), SIZE).unwrap().map(|coordinate| coordinate as u32);
        let pick = self.renderer.pick(&mut self.world, &self.view, pixel, SIZE).unwrap();
        pick.wait(&self.world).unwrap().map(|picked| picked.body)
    }

    /// Runs steps without gravity.
    fn drift(&mut self, steps: u32) {
        let mut settings = Settings::default();
        settings.gravity = DVec3::ZERO;
        self.world.set_settings(settings).unwrap();
        (0..steps).for_each(|_| self.world.step().unwrap());
    }
}

impl Picture {
    fn at(&self, point: impl Into<DVec3>) -> [f64; 3] {
        let [x, y] = self.camera.pixel_of(point.into(), self.size).unwrap().map(|coordinate| coordinate as usize);
        [0, 1, 2].map(|channel| f64::from(self.pixels[4 * (y * self.size[0] as usize + x) + channel]))
    }

    fn brightness(&self, point: impl Into<DVec3>) -> f64 {
        self.at(point).iter().sum::<f64>() / 3.0
    }

    /// Bodies 1 and 2 are orange and teal; sky, ground and glass are nearly grey.
    fn is_coloured(&self, point: impl Into<DVec3>) -> bool {
        let colour = DVec3::from(self.at(point));
        colour.max_element() - colour.min_element() > 0.35 * colour.max_element()
    }

    /// The mean difference of a channel, in levels.
    fn difference(&self, other: &[u8]) -> f64 {
        self.pixels.iter().zip(other).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / self.pixels.len() as f64
    }
}

fn ground() -> Body {
    Body::fixed(Shape::Plane)
}

fn cube_at(position: [f64; 3]) -> Body {
    Body::dynamic(Shape::cube(1.5)).at(position)
}

fn shadow_of(point: DVec3) -> DVec3 {
    point - SUN * point.y / SUN.y
}

#[test]
fn a_body_is_at_its_pixel_and_its_shadow_where_the_sun_puts_it() {
    for (backend, base) in
        [(Backend::Gpu, DVec3::ZERO), (Backend::Cpu, DVec3::ZERO), (Backend::Gpu, DVec3::new(1e4, 0.0, -1e4))]
    {
        let centre = base + DVec3::new(-1.3, 3.0, 0.2);
        let mut studio = Studio::on(backend, [ground(), cube_at(centre.into())]);
        studio.view.camera.target += base;
        let picture = studio.shoot();
        let [red, green, blue] = picture.at(centre);
        assert!(red > green + 40.0 && green > blue, "the cube is not orange: {red}, {green}, {blue}");
        assert!(!picture.is_coloured(centre + 1.2 * DVec3::X));
        let (shaded, lit) =
            (picture.brightness(shadow_of(centre)), picture.brightness(shadow_of(centre) + 2.0 * DVec3::X));
        assert!(shaded < 0.75 * lit, "{backend:?}: the shadow is {shaded} and the ground {lit}");
        assert_eq!(studio.body_at(centre), Some(studio.handles[1]));
        assert_eq!(studio.body_at(base), Some(studio.handles[0]));
        studio.view.shadows = false;
        assert!(studio.shoot().brightness(shadow_of(centre)) > 0.9 * lit, "{backend:?}: the shadow stayed");
    }
}

#[test]
fn every_shape_covers_its_own_outline_and_no_more() {
    let octahedron = DVec3::AXES.into_iter().flat_map(|axis| [2.0 * axis, -2.0 * axis]);
    let hull = Shape::hull(octahedron).unwrap();
    let (vertices, triangles) = hull.tessellate();
    let bell = |x: f64| Part::new(Shape::sphere(0.6)).at([x, 0.0, 0.0]);
    // Each with a point that it covers from the front, and one close by that it does not.
    let cases = [
        (Shape::cuboid([4.0, 2.0, 0.2]), [1.8, 0.8], [1.8, 1.2]),
        (Shape::sphere(2.0), [1.3, 1.3], [1.6, 1.6]),
        (Shape::capsule(1.0, 2.0), [0.0, 1.85], [0.9, 1.8]),
        (Shape::cylinder(1.0, 4.0), [0.85, 1.8], [1.2, 0.0]),
        (hull, [0.85, 0.85], [1.15, 1.15]),
        (Shape::mesh(&vertices, &triangles).unwrap(), [0.85, 0.85], [1.15, 1.15]),
        (Shape::compound([bell(-1.5), bell(1.5)]).unwrap(), [1.5, 0.3], [0.0, 0.0]),
    ];
    let mut studio = Studio::new([]);
    let turn = DQuat::from_rotation_z(0.6);
    (studio.view.camera.target, studio.view.camera.pitch, studio.view.colouring) =
        (DVec3::ZERO, 0.0, Colouring::Material);
    for (shape, inside, outside) in cases {
        let [inside, outside] = [inside, outside].map(|[x, y]| turn * DVec3::new(x, y, 0.0));
        let body = studio.world.spawn(Body::dynamic(shape.clone()).with_rotation(turn)).unwrap();
        let picture = studio.shoot();
        assert!(picture.is_coloured(inside) && !picture.is_coloured(outside), "{shape:?}");
        assert_eq!([studio.body_at(inside), studio.body_at(outside)], [Some(body), None], "{shape:?}");
        studio.world.remove(body).unwrap();
        assert!(!studio.shoot().is_coloured(inside), "{shape:?} is still drawn after its removal");
    }
}

#[test]
fn walls_and_a_container_do_not_hide_what_is_behind_them() {
    let sheet = [[-3.0, 0.0], [3.0, 0.0], [3.0, 6.0], [-3.0, 6.0]].map(|[x, y]| DVec3::new(x, y - 3.0, 0.0));
    for wall in [Shape::cuboid([6.0, 6.0, 0.5]), Shape::mesh(&sheet, &[[0, 1, 2], [0, 2, 3]]).unwrap()] {
        let mut studio = Studio::new([ground(), cube_at([0.0, 1.0, 0.0]), Body::fixed(wall).at([0.0, 3.0, 2.0])]);
        assert!(studio.shoot().is_coloured(DVec3::Y));
        assert_eq!(studio.body_at(DVec3::Y), Some(studio.handles[1]));
        studio.view.see_through_walls = false;
        assert!(!studio.shoot().is_coloured(DVec3::Y));
        assert_eq!(studio.body_at(DVec3::Y), Some(studio.handles[2]));
    }
}

#[test]
fn a_blend_draws_a_body_between_its_last_two_poses() {
    for backend in [Backend::Gpu, Backend::Cpu] {
        let mut studio = Studio::on(backend, [cube_at([-3.0, 1.0, 0.0]).with_velocity([360.0, 0.0, 0.0])]);
        studio.shoot();
        studio.drift(1);
        for (blend, x) in [(0.0, -3.0), (0.5, 0.0), (1.0, 3.0)] {
            studio.view.blend = blend;
            let found = [-3.0, 0.0, 3.0].map(|place| studio.body_at([place, 1.0, 0.0]).is_some());
            assert_eq!(found, [-3.0, 0.0, 3.0].map(|place| place == x), "{backend:?} at {blend}");
        }
    }
}

#[test]
fn each_colouring_tells_apart_the_bodies_that_differ_in_it() {
    let (left, right) = ([-2.0, 0.75, 0.0], [2.0, 0.75, 0.0]);
    let heavy = cube_at(left).with_mass(1000.0);
    let slippery = cube_at(right).with_mass(10.0).with_friction(0.0).with_velocity([0.0, 0.0, 0.5]);
    let mut studio = Studio::new([ground(), heavy, slippery.at([2.0, 0.75, -1.0])]);
    (0..120).for_each(|_| studio.world.step().unwrap());
    let top = |[x, _, z]: [f64; 3]| [x, 1.5, z];
    // The legend's entries for the two bodies. In a ramp, 4 is the top.
    let cases = [
        (Colouring::Material, None, [0, 1]),
        (Colouring::Speed, Some(0.5), [0, 4]),
        (Colouring::Mass, None, [4, 0]),
        (Colouring::Load, Some(9810.0), [4, 0]),
        (Colouring::Sleep, None, [1, 0]),
    ];
    for (colouring, ramp_top, expected) in cases {
        (studio.view.colouring, studio.view.ramp_top) = (colouring, ramp_top);
        let (picture, legend) = (studio.shoot(), studio.renderer.legend(&studio.world, &studio.view));
        let nearest_entry = |place| {
            let error = |entry: &usize| {
                DVec3::from(legend.entries[*entry].0.map(f64::from)).distance(picture.at(top(place)).into())
            };
            (0..legend.entries.len()).min_by(|a, b| error(a).total_cmp(&error(b))).unwrap()
        };
        assert_eq!([left, right].map(nearest_entry), expected, "{legend:?}");
    }
}

#[test]
fn a_body_has_its_own_colour_or_else_its_materials() {
    const GREEN: [u8; 3] = [20, 200, 20];
    let (left, right) = ([-2.0, 0.75, 0.0], [2.0, 0.75, 0.0]);
    let [mut own, mut inherited] = [cube_at(left).with_colour([20, 20, 200]), cube_at(right)];
    (own.material.colour, inherited.material.colour) = (Some(GREEN), Some(GREEN));
    let mut studio = Studio::new([ground().with_friction(0.0).with_colour([200, 20, 20]), own, inherited]);
    let strongest_channels = |picture: Picture| [left, right].map(|at| DVec3::from(picture.at(at)).max_position());
    assert_eq!(strongest_channels(studio.shoot()), [2, 1]);
    let [red, _, blue] = studio.shoot().at([0.3, 0.0, 3.3]);
    assert!(red > 150.0 && blue < 60.0, "the ground is {red} red and {blue} blue");
    studio.view.colouring = Colouring::Material;
    assert_eq!(strongest_channels(studio.shoot()), [1, 1]);
    assert_eq!(studio.renderer.legend(&studio.world, &studio.view).entries[1].0, GREEN);
}

#[test]
fn contacts_and_ghosts_are_drawn_where_they_are() {
    let mut studio = Studio::new([ground(), Body::dynamic(Shape::sphere(0.5)).at([-2.3, 0.5, 0.4])]);
    studio.world.step().unwrap();
    let contacts = studio.world.read_contacts().unwrap().wait(&mut studio.world).unwrap();
    let mut ghosts = studio.world.states().unwrap();
    ghosts[1].position.x = 2.3;
    let plain = studio.shoot();
    studio.renderer.set_contacts(&contacts);
    studio.renderer.set_ghosts(&ghosts, 1);
    let marked = studio.shoot();
    let [red, green, _] = marked.at([-2.3, 0.0, 0.4]);
    assert!(red > 240.0 && green < 60.0, "no red dot at the contact: {red}, {green}");
    let ([red, green, _], [plain_red, plain_green, _]) = (marked.at(ghosts[1].position), plain.at(ghosts[1].position));
    assert!(red - green > plain_red - plain_green + 15.0, "no magenta ghost");
    studio.renderer.set_contacts(&[]);
    studio.renderer.set_ghosts(&[], 1);
    assert_eq!(studio.shoot().pixels, plain.pixels);
}

#[test]
fn a_line_is_hidden_by_bodies_unless_in_front_and_rides_on_its_body() {
    const RED: [u8; 3] = [255, 0, 0];
    let is_red = |picture: &Picture, point: [f64; 3]| picture.at(point) == RED.map(f64::from);
    for backend in [Backend::Gpu, Backend::Cpu] {
        let mut studio = Studio::on(backend, [cube_at([0.0, 1.0, 0.0]).with_velocity([0.0, 120.0, 0.0])]);
        let level = Line::new([-4.0, 1.0, 0.0], [4.0, 1.0, 0.0]).with_colour(RED).with_width(5.0);
        for in_front in [false, true] {
            studio.renderer.set_lines(&[level.with_in_front(in_front)]);
            let picture = studio.shoot();
            let found = [[3.0, 1.0, 0.0], [0.0, 1.0, 0.0], [3.0, 1.5, 0.0]].map(|point| is_red(&picture, point));
            assert_eq!(found, [true, in_front, false], "{backend:?}");
        }
        // Its far end is behind the camera.
        let long = Line::new([0.0, 0.0, 2.0], [0.0, 0.0, 500.0]).with_colour(RED).with_width(5.0);
        let cube = Some(studio.handles[0]);
        studio.renderer.set_lines(&[long, level.carried_by([cube, cube])]);
        studio.drift(1);
        let picture = studio.shoot();
        assert!(is_red(&picture, [3.0, 4.0, 0.0]) && is_red(&picture, [0.0, 0.0, 4.0]), "{backend:?}");
        studio.world.remove(studio.handles[0]).unwrap();
        assert!(!is_red(&studio.shoot(), [3.0, 4.0, 0.0]), "the line outlived its body");
    }
}

#[test]
fn a_scene_looks_the_same_whichever_axis_is_up() {
    let wall = Body::fixed(Shape::cuboid([6.0, 4.0, 0.5])).at([0.0, 2.0, 2.0]);
    let bodies = [ground().with_friction(0.0), cube_at([1.0, 2.0, -1.0]), wall];
    let shoot = |up: DVec3| {
        let turn = DQuat::from_rotation_arc(DVec3::Y, up);
        let turned = bodies.clone().map(|body| body.clone().at(turn * body.position).with_rotation(turn));
        let mut studio = Studio::on(Backend::Cpu, turned.clone());
        studio.view.camera = Camera::default().upright_in(-9.81 * up).framing(&turned, SIZE);
        studio.shoot()
    };
    let expected = shoot(DVec3::Y);
    for up in [DVec3::Z, DVec3::NEG_Z, DVec3::X] {
        let difference = expected.difference(&shoot(up).pixels);
        assert!(difference < 0.3, "with {up} up, the picture differs by {difference} levels");
    }
    assert_eq!(Camera::default().upright_in(DVec3::new(3.0, -9.0, 0.0)).up, DVec3::Y, "a slope tilted the picture");
}

#[test]
fn a_slippery_plane_is_blue_and_mirrors_what_is_on_it() {
    let shoot = |friction| Studio::new([ground().with_friction(friction), cube_at([0.0, 0.75, 0.0])]).shoot();
    let (ice, stone) = (shoot(0.1), shoot(0.5));
    let blueness = |picture: &Picture, point: [f64; 3]| picture.at(point)[2] - picture.at(point)[0];
    let (open, mirrored) = ([4.2, 0.0, 2.2], [0.0, -0.3, 0.75]);
    assert!(blueness(&ice, open) > blueness(&stone, open) + 15.0);
    assert!(blueness(&ice, mirrored) < blueness(&ice, open) - 25.0, "the orange cube has no image");
}

#[test]
fn a_picture_wider_than_a_texture_is_drawn_in_tiles() {
    // The view is 8.8 m high and 100 times as wide, so the first tile ends 238 m left of the middle.
    let places = [[-238.5, 1.0, 0.0], [300.0, 1.0, 0.0]];
    let mut studio = Studio::new([ground()].into_iter().chain(places.map(cube_at)));
    studio.view.camera.distance = 1400.0;
    studio.view.camera.field_of_view = 0.01;
    let picture = studio.shoot_at([9000, 140]);
    assert!(
        places.into_iter().all(|place| picture.is_coloured(place) && !picture.is_coloured([place[0] + 2.0, 1.0, 0.0]))
    );
}

#[test]
fn the_callers_target_gets_srgb_whether_or_not_its_format_converts() {
    let mut studio = Studio::new([ground(), cube_at([0.0, 1.0, 0.0])]);
    let size = [256, 128];
    let expected = studio.shoot_at(size);
    let (device, extent) = (GPU.device(), wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: 1 });
    let format = wgpu::TextureFormat::Rgba8Unorm;
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: extent,
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    });
    let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: 256 * 128 * 4,
        usage,
        mapped_at_creation: false,
    });
    let (mut encoder, target) =
        (device.create_command_encoder(&Default::default()), texture.create_view(&Default::default()));
    let wrong =
        studio.renderer.draw(&mut studio.world, &studio.view, &mut encoder, &target, wgpu::TextureFormat::R8Unorm);
    assert!(wrong.unwrap_err().is_bad_input());
    studio.renderer.draw(&mut studio.world, &studio.view, &mut encoder, &target, format).unwrap();
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(256 * 4), ..Default::default() };
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
        extent,
    );
    let (sender, mapped) = std::sync::mpsc::channel();
    encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |result| sender.send(result).unwrap());
    GPU.queue().submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    mapped.recv().unwrap().unwrap();
    let difference = expected.difference(&buffer.get_mapped_range(..).unwrap());
    assert!(difference < 0.5, "the two formats differ by {difference} levels");
}

#[test]
fn bad_views_and_sizes_are_errors() {
    let mut studio = Studio::new([]);
    assert!(studio.renderer.picture(&mut studio.world, &studio.view, [0, 10]).unwrap_err().is_bad_input());
    assert!(studio.renderer.pick(&mut studio.world, &studio.view, SIZE, SIZE).is_err());
    studio.view.camera.distance = f64::NAN;
    assert!(
        studio.renderer.picture(&mut studio.world, &studio.view, SIZE).unwrap_err().to_string().contains("distance")
    );
}

#[test]
fn a_rope_is_drawn_and_a_joint_within_its_bodies_only_on_request() {
    use tumble::Joint;
    use tumble::render::JointDisplay::{All, Hidden, Visible};

    let mut studio = Studio::on(Backend::Cpu, [cube_at([0.0, 1.0, 0.0]), cube_at([1.5, 1.0, 0.0])]);
    let [left, right] = studio.handles[..] else { panic!("there are two cubes") };
    let rope = studio.world.add_joint(None, left, Joint::rope([-4.0, 1.0, 0.0], [0.0, 1.0, 0.0])).unwrap();
    studio.world.add_joint(Some(left), right, Joint::ball([0.75, 1.0, 0.0], DVec3::X)).unwrap();
    let shown = |studio: &mut Studio, display| {
        studio.view.joints = display;
        let picture = studio.shoot_at([600, 900]);
        let is = |point, colour: [f64; 3]| DVec3::from(picture.at(point)).abs_diff_eq(colour.into(), 12.0);
        [is([-2.0, 1.0, 0.0], [130.0, 90.0, 40.0]), is([0.75, 1.0, 0.0], [200.0, 40.0, 60.0])]
    };
    for (display, expected) in [(Hidden, [false, false]), (Visible, [true, false]), (All, [true, true])] {
        assert_eq!(shown(&mut studio, display), expected, "{display:?}");
    }
    studio.world.remove_joint(rope).unwrap();
    assert_eq!(shown(&mut studio, All), [false, true]);
}
