//! Contact events and sensors.

use tumble::{ContactEvent, EventKind};

use crate::support::*;

crate::on_both_backends!(
    a_bounce_begins_and_ends_with_its_impulse,
    the_threshold_hides_gentle_contacts,
    a_sensor_reports_and_pushes_nothing,
    no_event_is_lost_when_the_buffer_overflows,
);

fn reporting(threshold: f64) -> Settings {
    let mut settings = Settings::default();
    settings.event_threshold = Some(threshold);
    settings
}

fn events(world: &mut World, steps: usize) -> Vec<ContactEvent> {
    run(world, steps);
    world.take_events()
}

fn kinds(events: &[ContactEvent]) -> Vec<EventKind> {
    events.iter().map(|event| event.kind).collect()
}

fn a_bounce_begins_and_ends_with_its_impulse(backend: Backend) {
    let mut settings = reporting(0.0);
    settings.gravity = DVec3::ZERO;
    let shot = ball(0.5, [2.0, 1.03, 3.0]).with_mass(2.0).with_velocity([0.0, -6.0, 0.0]).with_restitution(0.5);
    let (mut world, handles) = world(backend, settings, [floor(), shot]);
    let seen = events(&mut world, 30);
    assert_eq!(kinds(&seen), [EventKind::Begin, EventKind::End]);
    assert_eq!((seen[0].step, seen[0].sensor, seen[0].contact.bodies), (6, false, [handles[0], handles[1]]));
    assert_below(
        seen[0].contact.point.distance(DVec3::new(2.0, 0.0, 3.0)) + seen[0].contact.normal.distance(DVec3::Y),
        0.01,
    );
    assert_near(seen[0].contact.impulse.y, 2.0 * 9.0, 0.01);
}

fn the_threshold_hides_gentle_contacts(backend: Backend) {
    let bodies = [floor(), cube(1.0, [0.0, 0.5, 0.0]).with_mass(1.0), cube(1.0, [3.0, 2.0, 0.0]).with_mass(1.0)];
    let (mut world, handles) = world(backend, reporting(1.0), bodies);
    let seen = events(&mut world, 200);
    assert_eq!((kinds(&seen), seen[0].contact.bodies[1]), (vec![EventKind::Begin], handles[2]));
    world.remove(handles[2]).unwrap();
    let seen = events(&mut world, 1);
    assert_eq!((kinds(&seen), seen[0].contact.bodies[1]), (vec![EventKind::End], handles[2]));
}

fn a_sensor_reports_and_pushes_nothing(backend: Backend) {
    let gate = Body::fixed(Shape::cuboid([0.1, 9.0, 9.0])).with_sensor(true);
    let shots =
        [(1.0, 3.0), (-1.0, 200.0)].map(|(z, speed)| ball(0.1, [-1.0, 0.0, z]).with_velocity([speed, 0.0, 0.0]));
    let (mut world, _) = world(backend, weightless(), shots.into_iter().chain([gate]));
    let seen = events(&mut world, 40);
    assert_eq!(kinds(&seen), [EventKind::Begin, EventKind::End, EventKind::Begin, EventKind::End]);
    assert!(seen.iter().all(|event| event.sensor));
    assert_eq!(world.states().unwrap()[0].velocity, DVec3::X * 3.0);
}

fn no_event_is_lost_when_the_buffer_overflows(backend: Backend) {
    let seen = |capacity| {
        let mut settings = reporting(0.0);
        settings.contact_capacity = capacity;
        let cubes = (0..400).map(|i| cube(1.0, [2.0 * f64::from(i % 20), 0.6, 2.0 * f64::from(i / 20)]));
        events(&mut world(backend, settings, cubes.chain([floor()])).0, 20)
    };
    assert_eq!(kinds(&seen(Some(1))), [EventKind::Begin; 400]);
    assert_eq!(seen(Some(1)), seen(Some(5000)));
}
