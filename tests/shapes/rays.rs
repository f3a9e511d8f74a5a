//! Rays at every kind of shape, against parry3d.

use fastrand::Rng;
use tumble::glam::DVec3;
use tumble::{Backend, Groups, Ray};

use crate::oracle::{KINDS, Specimen, from_parry, to_parry};
use crate::support::{random_point, world};

/// m, across the surface.
const TOLERANCE: f64 = 1e-4;

on_both_backends!(rays_agree_with_parry);

/// The distance and the normal where the ray first enters a piece that does not hold its origin.
fn parry_hit(specimen: &Specimen, ray: &Ray) -> Option<(f64, DVec3)> {
    let direction = ray.direction.normalize();
    let twin = parry3d_f64::query::Ray::new(to_parry(ray.origin), to_parry(direction));
    let hits =
        specimen.placed().filter_map(|(pose, piece)| piece.cast_ray_and_get_normal(&pose, &twin, ray.reach, true));
    let hits = hits.map(|hit| (hit.time_of_impact, from_parry(hit.normal))).filter(|hit| hit.0 > 0.0);
    hits.min_by(|a, b| a.0.total_cmp(&b.0))
}

fn rays_agree_with_parry(backend: Backend) {
    let mut rng = Rng::with_seed(1);
    for kind in KINDS {
        let mut world = world(backend, DVec3::ZERO);
        let (mut rays, mut wanted) = (Vec::new(), Vec::new());
        for case in 0..8 {
            let mut specimen = Specimen::new(kind, &mut rng);
            let place = random_point(&mut rng) * 10.0;
            specimen.body = specimen.body.at(place).with_groups(Groups::new(1 << case, 0));
            let handle = world.spawn(specimen.body.clone()).unwrap();
            for _ in 0..100 {
                // Some start inside, some fall short, and some go past.
                let origin = random_point(&mut rng).normalize() * 4.0 * rng.f64();
                let mut ray = Ray::new(place + origin, random_point(&mut rng) * 0.4 - origin);
                (ray.mask, ray.reach) = (1 << case, 10.0 * rng.f64());
                wanted.push((handle, parry_hit(&specimen, &ray)));
                rays.push(ray);
            }
        }
        let hits = world.cast_rays(&rays).unwrap().wait(&mut world).unwrap();
        assert!((150..700).contains(&hits.iter().flatten().count()), "{kind:?}: too few hits or misses to tell");
        for ((ray, found), (handle, wanted)) in rays.iter().zip(hits).zip(wanted) {
            let agrees = found.zip(wanted).map_or(found.is_none() && wanted.is_none(), |(hit, (distance, normal))| {
                let direction = ray.direction.normalize();
                hit.body == handle
                    && ((hit.distance - distance) * direction.dot(normal)).abs() < TOLERANCE
                    && hit.point.distance(ray.origin + direction * hit.distance) < TOLERANCE
                    && hit.normal.distance(normal) < 0.01
            });
            assert!(agrees, "{kind:?}, {ray:?}: found {found:?}, wanted {wanted:?}");
        }
    }
}
