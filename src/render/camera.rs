//! Where a picture is taken from.

use glam::{DMat3, DVec2, DVec3};

use super::upright::{stood_up, to_world, up_for};
use crate::model::check;
use crate::{Body, BodyKind, Error, Ray, Result, Shape};

/// A camera that looks at a point.
///
/// ```
/// use tumble::{Body, Shape, render::Camera};
///
/// let ball = Body::dynamic(Shape::sphere(0.5)).at([10_000.0, 3.0, 0.0]);
/// let camera = Camera::default().framing([&ball], [640, 480]);
/// let [x, y] = camera.pixel_of(ball.position, [640, 480]).unwrap();
/// assert!((0.0..640.0).contains(&x) && (0.0..480.0).contains(&y));
/// assert!(camera.eye().distance(ball.position) < 20.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// The point in the middle of the picture, m.
    pub target: DVec3,
    /// From the eye to the target, m. It also sets how far shadows reach.
    pub distance: f64,
    /// The eye's bearing from the target, in radians from +z towards +x. With z up, it is from −y towards +x.
    pub yaw: f64,
    /// The eye's angle above the target, in radians.
    pub pitch: f64,
    /// From the top of the picture to the bottom, in radians.
    pub field_of_view: f64,
    /// The direction that is up in the picture, y unless set. The floor, the sky and the sun follow it.
    pub up: DVec3,
}

impl Default for Camera {
    fn default() -> Self {
        let [yaw, pitch, field_of_view] = [20.0, 22.0, 35.0].map(f64::to_radians);
        Self { target: DVec3::ZERO, distance: 10.0, yaw, pitch, field_of_view, up: DVec3::Y }
    }
}

/// Scenery up to this many times the size of what moves is part of the scene. Anything larger is only its floor.
const SCENERY_RATIO: f64 = 5.0;
/// The same for a mesh, which is seldom level, so that bodies travel across it.
const MESH_RATIO: f64 = 12.0;
/// A body is followed as far as it would slide, up to this many times its size.
const LOOK_AHEAD: f64 = 7.5;
/// The share of the picture that a framed scene spans.
const FILL: f64 = 0.92;

impl Camera {
    /// The same camera, with [`up`](Self::up) against this gravity if that lies within 30° of the x or z axis, and
    /// otherwise y.
    #[must_use]
    pub fn upright_in(self, gravity: DVec3) -> Self {
        Self { up: up_for(gravity), ..self }
    }

    /// The same angles, aimed and moved to show these bodies in a picture of `size` pixels.
    ///
    /// It takes in the bodies that move, where they are heading, the floor beneath them and scenery of a like size,
    /// but not the whole of a plane or a very wide floor.
    #[must_use]
    pub fn framing<'a>(self, bodies: impl IntoIterator<Item = &'a Body>, size: [u32; 2]) -> Self {
        self.framing_copies(bodies, &[DVec3::ZERO], size)
    }

    /// Likewise, for a copy of the bodies at each of these offsets.
    pub(super) fn framing_copies<'a>(
        self,
        bodies: impl IntoIterator<Item = &'a Body>,
        offsets: &[DVec3],
        size: [u32; 2],
    ) -> Self {
        let bodies: Vec<_> = bodies.into_iter().map(|body| stood_up(body, self.up)).collect();
        let Some(Bounds { min, max }) = what_matters(bodies.iter().map(|body| &**body)) else { return self };
        let offsets = offsets.iter().map(|&offset| to_world(self.up).inverse() * offset);
        let copies = offsets.map(|offset| Bounds { min: min + offset, max: max + offset });
        copies.reduce(Bounds::join).map_or(self, |bounds| self.fitted_to(bounds, size))
    }

    /// The box is in the upright frame.
    fn fitted_to(mut self, bounds: Bounds, size: [u32; 2]) -> Self {
        let [right, up, forward] = Self { up: DVec3::Y, ..self }.axes();
        let slope = self.slopes(size) * FILL;
        // Each side of the view is a plane. Slide each until it touches the box; the eye is where they meet.
        let reach =
            |axis: DVec3| bounds.corners().map(|corner| (corner - bounds.centre()).dot(axis)).fold(f64::MIN, f64::max);
        let fit = |axis: DVec3, slope: f64| {
            let (high, low) = (reach(axis - forward * slope), reach(-axis - forward * slope));
            (axis * (high - low) / 2.0, (high + low) / (2.0 * slope))
        };
        let ((sideways, wide), (upward, tall)) = (fit(right, slope.x), fit(up, slope.y));
        self.target = to_world(self.up) * (bounds.centre() + sideways + upward);
        self.distance = wide.max(tall);
        self
    }

    /// Where the camera is, m.
    pub fn eye(&self) -> DVec3 {
        self.target - self.axes()[2] * self.distance
    }

    /// The ray through a point of a picture of `size` pixels, counted from its top left corner.
    pub fn ray_through(&self, pixel: [f64; 2], size: [u32; 2]) -> Ray {
        let [right, up, forward] = self.axes();
        let lean = (DVec2::from(pixel) / DVec2::from(size.map(f64::from)) * 2.0 - 1.0) * self.slopes(size);
        Ray::new(self.eye(), (forward + right * lean.x - up * lean.y).normalize())
    }

    /// Where a point falls in a picture of `size` pixels, unless it is behind the camera.
    pub fn pixel_of(&self, point: DVec3, size: [u32; 2]) -> Option<[f64; 2]> {
        let [x, y, depth] = self.axes().map(|axis| axis.dot(point - self.eye()));
        let clip = DVec2::new(x, -y) / (self.slopes(size) * depth);
        (depth > 0.0).then(|| ((clip + 1.0) / 2.0 * DVec2::from(size.map(f64::from))).to_array())
    }

    /// The picture's right, its up and the direction of view, as unit vectors in the world.
    pub fn axes(&self) -> [DVec3; 3] {
        let ((sin_yaw, cos_yaw), (sin_pitch, cos_pitch)) = (self.yaw.sin_cos(), self.pitch.sin_cos());
        let forward = -DVec3::new(sin_yaw * cos_pitch, sin_pitch, cos_yaw * cos_pitch);
        let right = DVec3::new(cos_yaw, 0.0, -sin_yaw);
        [right, right.cross(forward), forward].map(|axis| to_world(self.up) * axis)
    }

    /// The tangents of half the horizontal and vertical fields of view.
    pub(super) fn slopes(&self, [width, height]: [u32; 2]) -> DVec2 {
        DVec2::new(f64::from(width.max(1)) / f64::from(height.max(1)), 1.0) * (self.field_of_view / 2.0).tan()
    }

    pub(super) fn validate(&self) -> Result<()> {
        check::vector("target", self.target, 1e8)?;
        check::range("distance", self.distance, 1e-5, 1e9)?;
        check::range("yaw", self.yaw, -1e9, 1e9)?;
        check::range("pitch", self.pitch, -1e9, 1e9)?;
        if self.up.try_normalize().is_none() {
            return Err(Error::invalid("up", "must be finite and not zero"));
        }
        if !(0.5..=170.0).contains(&self.field_of_view.to_degrees()) {
            return Err(Error::invalid("field_of_view", "must be from 0.5 to 170 degrees, given in radians"));
        }
        Ok(())
    }
}

/// A box along the world's axes.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Bounds {
    pub fn of(body: &Body) -> Self {
        let (min, max) = body.shape.bounds();
        let rotation = body.rotation.normalize();
        let centre = body.position + rotation * ((min + max) / 2.0);
        let half = DMat3::from_quat(rotation).abs() * ((max - min) / 2.0);
        Self { min: centre - half, max: centre + half }
    }

    pub fn join(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    fn centre(self) -> DVec3 {
        (self.min + self.max) / 2.0
    }

    pub fn diagonal(self) -> f64 {
        self.min.distance(self.max)
    }

    fn corners(self) -> impl Iterator<Item = DVec3> {
        (0..8).map(move |k| DVec3::select([k & 1 != 0, k & 2 != 0, k & 4 != 0].into(), self.max, self.min))
    }
}

fn what_matters<'a>(bodies: impl IntoIterator<Item = &'a Body>) -> Option<Bounds> {
    let (dynamic, scenery): (Vec<_>, Vec<_>) = bodies.into_iter().partition(|body| body.kind == BodyKind::Dynamic);
    let solids = scenery.iter().filter(|body| !matches!(body.shape, Shape::Plane));
    let least_friction = scenery.iter().map(|body| body.material.friction).reduce(f64::min).unwrap_or(0.0);
    let Some(mut action) = dynamic.iter().map(|body| path_of(body, least_friction)).reduce(Bounds::join) else {
        return solids.map(|body| Bounds::of(body)).reduce(Bounds::join);
    };
    let floors = scenery.iter().filter_map(|body| height_beneath(body, action.centre()));
    action.min.y = action.min.y.min(floors.reduce(f64::max).unwrap_or(f64::MAX));
    let of_like_size = |body: &&Body| {
        let ratio = if matches!(body.shape, Shape::Mesh(_)) { MESH_RATIO } else { SCENERY_RATIO };
        Some(Bounds::of(body)).filter(|solid| solid.join(action).diagonal() <= ratio * action.diagonal())
    };
    let mut all = solids.clone().filter_map(of_like_size).fold(action, Bounds::join);
    let setting = solids.filter(|body| !body.sensor).filter_map(of_like_size).reduce(Bounds::join);
    let largest = dynamic.iter().map(|body| Bounds::of(body).diagonal()).fold(0.0, f64::max);
    // What is poured into a bin from far above it may enter from the top of the picture.
    if let Some(bin) = setting.filter(|setting| setting.max.y > action.min.y + 2.0 * largest) {
        all.max.y = all.max.y.min(bin.max.y + 0.3 * bin.diagonal());
    }
    // A lone body should not fill the picture.
    let margin = (DVec3::splat(2.0 * largest) - (all.max - all.min)).max(DVec3::ZERO) / 2.0;
    Some(Bounds { min: all.min - margin, max: all.max + margin })
}

/// From where a body is to where it would stop sliding on a floor of this friction, on Earth.
fn path_of(body: &Body, floor_friction: f64) -> Bounds {
    let (bounds, level) = (Bounds::of(body), body.velocity.with_y(0.0));
    let slide = level.length_squared() / (2.0 * 9.81 * (body.material.friction * floor_friction).sqrt().max(1e-3));
    let ahead = level.normalize_or_zero() * slide.min(LOOK_AHEAD * bounds.diagonal());
    bounds.join(Bounds { min: bounds.min + ahead, max: bounds.max + ahead })
}

/// The height of a body's top, if it lies under the point.
fn height_beneath(body: &Body, point: DVec3) -> Option<f64> {
    let height = if matches!(body.shape, Shape::Plane) {
        let normal = body.rotation.normalize() * DVec3::Y;
        (normal.y > 0.3).then(|| point.y - normal.dot(point - body.position) / normal.y)?
    } else {
        let Bounds { min, max } = Bounds::of(body);
        ((min.x..=max.x).contains(&point.x) && (min.z..=max.z).contains(&point.z)).then_some(max.y)?
    };
    (height <= point.y).then_some(height)
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIZE: [u32; 2] = [800, 450];

    #[test]
    fn framing_shows_a_small_far_scene_and_ignores_its_wide_floor() {
        let base = DVec3::new(10_000.0, 0.0, -10_000.0);
        let floor = Body::fixed(Shape::cuboid([50_000.0, 2.0, 50_000.0])).at([0.0, -1.0, 0.0]);
        let parts = [-0.1, 0.1].map(|x| Body::dynamic(Shape::cube(0.01)).at(base + DVec3::new(x, 0.2, 0.0)));
        let camera = Camera::default().framing(parts.iter().chain([&floor]), SIZE);
        assert!(camera.distance < 1.0, "{camera:?}");
        for point in [parts[0].position, parts[1].position, base] {
            let [x, y] = camera.pixel_of(point, SIZE).unwrap();
            assert!((0.0..800.0).contains(&x) && (0.0..450.0).contains(&y), "{point} falls at {x}, {y}");
        }
    }

    #[test]
    fn a_sensor_is_not_taken_for_a_bin_that_bodies_may_enter_from_out_of_view() {
        let floor = Body::fixed(Shape::cuboid([2.0, 0.1, 2.0]));
        let zone = Body::fixed(Shape::cube(1.0)).at([0.0, 0.6, 0.0]).with_sensor(true);
        let cubes = [0.2, 4.0].map(|y| Body::dynamic(Shape::cube(0.1)).at([0.0, y, 0.0]));
        let camera = Camera::default().framing(cubes.iter().chain([&floor, &zone]), SIZE);
        assert!(camera.pixel_of(cubes[1].position, SIZE).unwrap()[1] > 0.0, "{camera:?}");
    }

    #[test]
    fn a_ray_passes_through_its_own_pixel() {
        let camera = Camera::default();
        let ray = camera.ray_through([100.0, 400.0], SIZE);
        let [x, y] = camera.pixel_of(ray.origin + 7.0 * ray.direction, SIZE).unwrap();
        assert!((x - 100.0).abs() < 1e-9 && (y - 400.0).abs() < 1e-9);
        assert_eq!(camera.pixel_of(ray.origin - ray.direction, SIZE), None);
    }
}
