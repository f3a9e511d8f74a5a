//! The gap and the normal between every two kinds of shape, against parry3d.
//!
//! The poses favour corners and edges. There the narrowphase may differ on purpose: boxes prefer a face to an edge
//! and are not measured exactly while apart, a mesh hides its inner edges, and the search for the least overlap is
//! local. So 99% of cases must agree, and the rest must be harmless.

use fastrand::Rng;
use parry3d_f64::query::contact;
use tumble::glam::DVec3;
use tumble::{Backend, BodyKind, Groups};

use crate::oracle::{KINDS, Kind, MOVABLE, Specimen, from_parry, to_parry};
use crate::support::{random_point, world};

/// The narrowphase settles for a face, or a clipped point, that is within a tenth of its slop of the best. Slop is at
/// most 5 mm. The rest is for f32, m.
const TOLERANCE: f64 = 5.5e-4;
/// In each world. Each has a collision group to itself.
const CASES: usize = 32;

on_both_backends!(shapes_slightly_apart_agree_with_parry, shapes_slightly_overlapping_agree_with_parry);

fn shapes_slightly_apart_agree_with_parry(backend: Backend) {
    check_every_pair(backend, 0.002);
}

fn shapes_slightly_overlapping_agree_with_parry(backend: Backend) {
    check_every_pair(backend, -0.002);
}

/// The least gap between any two pieces, and its normal.
fn parry_contact([a, b]: &[Specimen; 2]) -> (f64, DVec3) {
    let contacts = a.placed().flat_map(|(pose_a, piece_a)| {
        b.placed().filter_map(move |(pose_b, piece_b)| contact(&pose_a, &*piece_a, &pose_b, &*piece_b, 10.0).unwrap())
    });
    contacts.map(|contact| (contact.dist, from_parry(contact.normal1))).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
}

/// Whether two pieces that touch are `gap` apart when measured along `normal`. Where a corner meets a corner or an
/// edge, many normals are nearly as good as the best, so the angle to that one says little.
fn is_gap_along([a, b]: &[Specimen; 2], normal: DVec3, gap: f64) -> bool {
    a.placed().any(|(pose_a, piece_a)| {
        b.placed().any(|(pose_b, piece_b)| {
            let (Some(first), Some(second)) = (piece_a.as_support_map(), piece_b.as_support_map()) else {
                return false;
            };
            let normal = to_parry(normal);
            let between = second.support_point(&pose_b, -normal) - first.support_point(&pose_a, normal);
            (between.dot(normal) - gap).abs() < TOLERANCE
        })
    })
}

/// The second solid comes in from a random side until it nearly touches, then moves along the normal to about `gap`.
fn posed(kinds: [Kind; 2], gap: f64, rng: &mut Rng) -> [Specimen; 2] {
    loop {
        let mut pair = kinds.map(|kind| Specimen::new(kind, rng));
        let side = random_point(rng).normalize();
        pair[1].body.position = side * 3.0;
        for _ in 0..30 {
            match parry_contact(&pair) {
                (distance @ 0.02.., _) => pair[1].body.position -= side * (distance - 0.01),
                (distance @ 0.0.., normal) => {
                    pair[1].body.position += normal * (gap * (0.5 + rng.f64()) - distance);
                    return pair;
                }
                _ => break,
            }
        }
    }
}

fn check_every_pair(backend: Backend, gap: f64) {
    // Set SEED to try other poses.
    let mut rng = Rng::with_seed(std::env::var("SEED").map_or(1, |seed| seed.parse().unwrap()));
    let mut outliers = Vec::new();
    for kinds in KINDS.iter().flat_map(|&first| MOVABLE.iter().map(move |&second| [first, second])) {
        let mut world = world(backend, DVec3::ZERO);
        let cases = (0..CASES).map(|case| {
            let mut pair = posed(kinds, gap, &mut rng);
            if case % 2 == 0 && kinds[0] != Kind::SplitMesh {
                pair[0].body.kind = BodyKind::Static;
            }
            let (place, groups) = (random_point(&mut rng) * 20.0, Groups::new(1 << case, 1 << case));
            let bodies = pair.iter().map(|one| one.body.clone().at(one.body.position + place).with_groups(groups));
            (world.spawn_batch(bodies).unwrap(), pair)
        });
        let cases: Vec<_> = cases.collect();
        world.step().unwrap();
        let contacts = world.read_contacts().unwrap().wait(&mut world).unwrap();

        let before = outliers.len();
        for (case, (handles, pair)) in cases.iter().enumerate() {
            let (true_gap, true_normal) = parry_contact(pair);
            let own = contacts.iter().filter(|contact| contact.bodies.contains(&handles[0]));
            let (gap, normal) = own.min_by(|a, b| a.gap.total_cmp(&b.gap)).map_or((f64::INFINITY, DVec3::Y), |found| {
                (found.gap, if found.bodies[0] == handles[0] { found.normal } else { -found.normal })
            });
            let angle = normal.angle_between(true_normal);
            let report = format!("{kinds:?} {case}: gap {gap:.5} against {true_gap:.5}, normal {angle:.3} rad off");
            let harmless = if true_gap < 0.0 { -0.01..=TOLERANCE } else { -TOLERANCE..=f64::INFINITY };
            assert!(harmless.contains(&gap), "{report}");
            if !((gap - true_gap).abs() < TOLERANCE && (angle < 0.03 || is_gap_along(pair, normal, gap))) {
                outliers.push(report);
            }
        }
        assert!(outliers.len() - before <= CASES / 8, "{:#?}", &outliers[before..]);
    }
    assert!(outliers.len() <= KINDS.len() * MOVABLE.len() * CASES / 100, "{outliers:#?}");
}
