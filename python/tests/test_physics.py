"""Each read and write against what physics says, on both backends."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import tumble

GRAVITY = 9.81


def test_each_world_slides_as_far_as_its_friction_allows(scene: tumble.Scene, backend: tumble.Backend) -> None:
    friction, worlds = np.array([0.2, 0.4, 0.6]), scene.build(3, backend=backend)
    worlds.set_materials(friction=friction[:, None])
    worlds.set_velocities([2, 0, 0], bodies="cube")
    worlds.step(70)
    assert_allclose(worlds.states(bodies="cube").position[:, 0], 2**2 / (2 * friction * GRAVITY), rtol=0.05)


def test_a_world_has_the_bits_that_it_has_alone(scene: tumble.Scene, backend: tumble.Backend) -> None:
    velocity = np.random.default_rng(1).normal(size=(4, 2, 3))
    batch, lone = scene.build(4, backend=backend), scene.build(backend=backend)
    batch.set_velocities(velocity, 0, bodies=slice(1, 3))
    lone.set_velocities(velocity[2], 0, bodies=slice(1, 3))
    batch.step(40)
    lone.step(40)
    assert_array_equal(batch.states().position[2], lone.states().position[0])
    assert_array_equal(batch.poses()[2], lone.poses()[0])


def test_forces_last_one_step_and_meet_the_masses(
    scene: tumble.Scene, backend: tumble.Backend, count: int | None
) -> None:
    worlds = scene.build(count, backend=backend)
    mass = 2.0 + np.arange(len(worlds))
    worlds.set_masses(mass, bodies="ball")
    worlds.apply_forces([60, 0, 0], bodies="ball")
    worlds.apply_forces(torque=[0, 6, 0], bodies="ball")
    worlds.step(5)
    ball = worlds.states(bodies="ball")
    assert_allclose(ball.velocity[:, 0], 60 * worlds.dt / mass, rtol=1e-5)
    assert_allclose(ball.angular_velocity[:, 1], 6 * worlds.dt / (0.4 * mass * 0.5**2), rtol=1e-4)


def test_contacts_bear_the_weight(scene: tumble.Scene, backend: tumble.Backend, count: int | None) -> None:
    worlds = scene.build(count, backend=backend)
    worlds.step(15)
    weight = np.tile([0, 10 * GRAVITY, 0], (len(worlds), 1))
    assert_allclose(worlds.contact_forces(bodies="cube"), weight, atol=1)
    assert_allclose(worlds.contact_forces(bodies="floor"), -weight, atol=1)
    assert_allclose(worlds.states(bodies="cube").load, weight[:, 1], atol=1)
    contacts = worlds.contacts()
    assert contacts.world.tolist() == list(range(len(worlds)))
    assert (np.sort(contacts.bodies) == [0, 1]).all()
    assert_allclose((contacts.impulse * contacts.normal).sum(axis=1) / worlds.dt, weight[:, 1], atol=1)
    assert_allclose([*contacts.point[0], contacts.gap[0]], 0, atol=0.01)


def test_a_sensor_reports_what_falls_through_it(backend: tumble.Backend, count: int | None) -> None:
    scene = tumble.Scene()
    scene.body(shape=tumble.box([2, 0.2, 2]), kind="static", sensor=True)
    scene.body(shape=tumble.sphere(0.1), position=[0, 0.5, 0])
    worlds = scene.build(count, backend=backend)
    worlds.set_poses([9, 0, 0], worlds=slice(0, -1), bodies=1)
    worlds.step(30)
    events = worlds.take_events()
    assert events.world.tolist() == [len(worlds) - 1] * 2
    assert (events.begins.tolist(), events.sensor.tolist()) == ([True, False], [True, True])
    assert_allclose(events.step * worlds.dt, np.sqrt(2 * np.array([0.3, 0.7]) / GRAVITY), atol=0.04)
    assert len(worlds.take_events()) == 0


def test_rays_see_their_own_world(scene: tumble.Scene, backend: tumble.Backend, count: int | None) -> None:
    worlds = scene.build(count, backend=backend)
    height = 2.0 + np.arange(len(worlds))
    worlds.set_poses(np.outer(height, [0, 1, 0]), bodies="cube")
    hits = worlds.cast_rays([0, 10, 0], [[0, -2, 0], [0, 1, 0]])
    assert (hits.body == [1, -1]).all() and (hits.hit == [True, False]).all()
    assert_allclose(hits.distance[:, 0], 9.5 - height, atol=1e-5)
    assert_allclose([*hits.point[0, 0], *hits.normal[0, 0]], [0, 2.5, 0, 0, 1, 0], atol=1e-5)
    assert np.isinf(hits.distance[:, 1]).all() and np.isnan(hits.point[:, 1]).all()
    own = worlds.cast_rays(np.outer(height, [0, 1, 0])[:, None] + [3, 0, 0], [0, -1, 0])
    assert_allclose(own.distance, height[:, None], atol=1e-5)
    assert not worlds.cast_rays([0, 10, 0], [0, -1, 0], reach=1).hit.any()
    assert not worlds.cast_rays([0, 10, 0], [0, -1, 0], mask=[5]).hit.any()
    assert worlds.cast_rays(np.zeros((0, 3)), [0, 1, 0]).body.shape == (len(worlds), 0)


def test_motors_reach_each_worlds_targets(backend: tumble.Backend, count: int | None) -> None:
    scene = tumble.Scene()
    scene.bodies(shape=tumble.box([1, 1, 1]), mass=1, position=np.outer(range(3), [5, 0, 0]))
    scene.joint(name="wheel", type="hinge", b=0, axis=[0, 0, 1])
    scene.joint(
        name="servo", type="slider", b=1, axis=[0, 0, 1], motor={"position": 0, "stiffness": 400, "damping": 40}
    )
    scene.joint(name="stage", type="general", b=2, lock=["x", "y", "rx", "ry", "rz"])
    worlds = scene.build(count, backend=backend)
    target = 0.5 + np.arange(len(worlds)) / 2
    worlds.set_motors(velocity=target, joints="wheel")
    worlds.set_motors(position=target, joints="servo")
    worlds.set_motors(position=-target, stiffness=400, damping=40, axis="z", joints="stage")
    worlds.step(45)
    joints = worlds.joint_states()
    assert_allclose([joints.speed[:, 0], joints.coordinate[:, 1], -joints.offset[:, 2, 2]], [target] * 3, atol=0.01)
    assert_allclose(joints.force[..., 1], GRAVITY, rtol=0.01)


def test_a_broken_joint_is_still_read() -> None:
    scene = tumble.Scene()
    scene.joint(name="weak", type="fixed", b=scene.body(shape=tumble.sphere(1), mass=10), break_force=1)
    worlds = scene.build(backend="cpu")
    worlds.step(3)
    assert worlds.joint_states(joints="weak").broken.tolist() == [True]


def test_a_reset_touches_only_its_worlds(scene: tumble.Scene, backend: tumble.Backend, count: int | None) -> None:
    worlds = scene.build(count, backend=backend)
    first = worlds.poses()
    worlds.step(10)
    later = worlds.poses()
    worlds.reset([])
    assert_array_equal(worlds.poses(), later)
    worlds.reset(0)
    assert_array_equal(worlds.poses(), np.concatenate([first[:1], later[1:]]))


def test_a_failed_world_is_reported_and_the_others_go_on(scene: tumble.Scene, backend: tumble.Backend) -> None:
    worlds, sound = scene.build(3, backend=backend), scene.build(3, backend=backend)
    worlds.apply_forces([1e18, 0, 0], worlds=1, bodies="ball")
    with pytest.warns(tumble.TumbleWarning, match="has failed"):
        worlds.step(5)
        failures = worlds.failures()
    assert list(failures) == [1] and "ball" in failures[1]
    sound.step(5)
    assert_array_equal(worlds.poses(worlds=[0, 2]), sound.poses(worlds=[0, 2]))
    worlds.reset(list(failures))
    worlds.step(5)
    assert worlds.failures() == {}
    assert_array_equal(worlds.poses(worlds=1), sound.poses(worlds=1))


def test_a_lone_world_that_fails_raises_until_it_is_reset(scene: tumble.Scene, backend: tumble.Backend) -> None:
    worlds = scene.build(backend=backend)
    worlds.apply_forces([1e18, 0, 0], bodies="ball")
    with pytest.raises(tumble.SimulationError, match="no longer finite"):
        worlds.step(5)
        worlds.wait()
    assert list(worlds.failures()) == [0]
    worlds.reset()
    worlds.step()
    assert worlds.failures() == {}


def test_measurements_cover_each_step_once(scene: tumble.Scene, backend: tumble.Backend) -> None:
    with pytest.raises(tumble.InputError, match="measures nothing"):
        scene.build(backend=backend).take_measurements()
    scene.measure(body="floor", quantities="force")
    worlds = scene.build(backend=backend)
    worlds.step(10)
    worlds.run(5)
    measured = worlds.take_measurements()
    assert measured["step"].tolist() == list(range(1, 16))
    assert_allclose(measured["time"], measured["step"] * worlds.dt)
    assert_allclose(measured["floor.force_y"][:, -1], [-10 * GRAVITY], rtol=0.01)
    assert worlds.take_measurements()["floor.force_y"].shape == (1, 0)

    batch = scene.build(3, backend=backend)
    batch.step(10)
    batch.run(5)
    of_batch = batch.take_measurements()
    assert_array_equal(of_batch["step"], measured["step"])
    assert_array_equal(of_batch["floor.force_y"], np.repeat(measured["floor.force_y"], 3, axis=0))
