"""Batches of scenes with measures, emitters, events, keyframes and joints that break."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import tumble


def test_each_world_measures_its_own_load(scene: tumble.Scene, backend: tumble.Backend, tmp_path: Path) -> None:
    scene.measure(body="floor")
    worlds, mass = scene.build(3, backend=backend), np.array([5.0, 10, 20])
    worlds.set_masses(mass, bodies="cube")
    worlds.step(20)
    measured = worlds.take_measurements()
    assert measured["floor.force_y"].shape == (3, 20) and measured["step"].tolist() == list(range(1, 21))
    assert_allclose(measured["floor.force_y"][:, -1], -9.81 * mass, rtol=0.01)
    assert worlds.take_measurements()["floor.force_y"].shape == (3, 0)
    worlds.run(2, measure=tmp_path / "load.csv")
    table = np.genfromtxt(tmp_path / "load.csv", delimiter=",", names=True)
    assert_allclose(table["floorforce_y"], -9.81 * mass[table["world"].astype(int)], rtol=0.01)


def test_joints_break_by_their_own_loads_and_a_reset_mends_them(backend: tumble.Backend, count: int | None) -> None:
    scene = tumble.Scene()
    scene.body(shape=tumble.sphere(0.2), mass=1)
    scene.joint(name="thread", type="rod", b=0, anchor_a=[0, 1, 0], break_force=50)
    worlds = scene.build(count, backend=backend)
    worlds.step(4)
    worlds.set_masses(9, worlds=-1)
    worlds.step(4)
    breaks, last = worlds.breaks(), len(worlds) - 1
    assert (breaks.world.tolist(), breaks.joint.tolist(), breaks.step.tolist()) == ([last], [0], [5])
    assert worlds.joint_states(joints="thread").broken.tolist() == [False] * last + [True]
    copies = tumble.restore(worlds.snapshot(), backend=backend, world=count and last, copies=2)
    assert copies.joint_states(joints="thread").broken.all() and len(copies.breaks()) == 2
    worlds.reset(last)
    assert len(worlds.breaks()) == 0


def test_keyframes_and_events_follow_each_worlds_clock(scene: tumble.Scene, backend: tumble.Backend) -> None:
    path = [{"time": 0}, {"time": 1, "position": [6, 9, 0]}]
    scene.body(name="lift", shape=tumble.box([1, 1, 1]), kind="kinematic", position=[0, 9, 0], keyframes=path)
    scene.event(time=0.2, body="ball", remove=True)
    worlds = scene.build(2, backend=backend)
    worlds.step(10)
    worlds.reset(1)
    worlds.step(10)
    assert_allclose(worlds.states(bodies="lift").position[:, 0], [2, 1], atol=1e-5)
    assert worlds.occupants(bodies="ball").id.tolist() == [-1, 2]
    assert_array_equal(worlds.masses(), [[0, 10, np.nan, 0], [0, 10, 1, 0]])


def hopper() -> tumble.Scene:
    """Six grains fall on to a gate, which is taken away after a second. They then pass a window, and are removed."""
    scene = tumble.Scene()
    scene.body(name="gate", shape=tumble.box([4, 0.2, 4]), kind="static", position=[0, -0.1, 0])
    scene.emitter(name="grain", shape=tumble.sphere(0.1), mass=1, rate=30, count=6, min=[-1, 0.3, -1], max=[1, 0.3, 1])
    scene.event(time=1, body="gate", remove=True)
    scene.region(max=[np.inf, -1, np.inf])
    scene.measure(body="gate")
    return scene


def test_a_filled_hopper_is_copied_swept_and_reset(backend: tumble.Backend) -> None:
    alone = hopper().build(backend=backend)
    alone.step(45)
    worlds = tumble.restore(alone.snapshot(), backend=backend, copies=3)
    worlds.set_masses([[2], [3]], worlds=[1, 2], bodies="grain")
    worlds.step(55)
    alone.step(55)
    force = worlds.take_measurements()["gate.force_y"]
    assert_array_equal(force[0], alone.take_measurements()["gate.force_y"][0, 45:])
    assert_allclose(force[:, 14], -9.81 * np.array([6, 12, 18]), rtol=0.02)
    assert worlds.flow().removed.tolist() == [6, 6, 6] == 3 * alone.flow().removed.tolist()

    worlds.reset(1)
    assert worlds.flow().emitted.tolist() == [6, 6, 6] and worlds.flow().removed.tolist() == [6, 0, 6]
    assert (worlds.occupants().name == "grain").sum(axis=1).tolist() == [0, 6, 0]
    worlds.step(15)
    assert_allclose(worlds.take_measurements()["gate.force_y"][:, -1], [0, -9.81 * 12, 0], rtol=0.02)


def test_worlds_with_different_bodies_are_exported_and_drawn(backend: tumble.Backend, tmp_path: Path) -> None:
    worlds = hopper().build(2, backend=backend)
    worlds.step(20)
    worlds.reset(1)
    assert worlds.occupants().id.tolist() == [list(range(7)), [0] + [-1] * 6]
    with pytest.raises(tumble.SelectionError, match="occupants"):
        worlds.states(bodies="grain")
    worlds.run(0, out=tmp_path / "all.npz")
    with np.load(tmp_path / "all.npz") as arrays:
        assert_array_equal(arrays["position"], worlds.states().position)
        assert_array_equal(arrays["id"], worlds.occupants().id)
        assert_array_equal(arrays["body_name"], worlds.occupants().name)
        assert arrays["offset"].tolist() == [[0, 7], [0, 1]]
    look: tumble.Look = {"size": (96, 64), "target": [0, 0, 0], "distance": 6}
    for world in range(2):
        alone = tumble.restore(worlds.snapshot(), backend=backend, world=world)
        assert_array_equal(worlds.picture(worlds=world, **look), alone.picture(**look))


def test_reading_or_drawing_one_world_leaves_anothers_bits(scene: tumble.Scene, backend: tumble.Backend) -> None:
    scene.event(time=9, body="cube", friction=0.1)

    def pushed(meddle: Callable[[tumble.Worlds], object]) -> list[float]:
        worlds = scene.build(2, backend=backend)
        for first, second in np.random.default_rng(0).normal(0, 100, (6, 2, 3)):
            worlds.apply_forces(first, worlds=1, bodies="ball")
            meddle(worlds)
            worlds.apply_forces(second, worlds=1, bodies="ball")
            worlds.step()
        return list(worlds.states(worlds=1, bodies="ball").velocity)

    undisturbed = pushed(lambda _: None)
    assert pushed(lambda worlds: worlds.states(worlds=0)) == undisturbed
    assert pushed(lambda worlds: worlds.picture(worlds=0, size=(32, 32))) == undisturbed


def test_a_reset_keeps_only_the_coefficients_that_were_written(scene: tumble.Scene, backend: tumble.Backend) -> None:
    scene.event(time=0.03, body="cube", restitution=0.9)
    worlds = scene.build(2, backend=backend)
    worlds.step(4)
    worlds.set_materials(friction=0.1)
    worlds.set_materials(restitution=0.9, worlds=1, bodies="cube")
    assert worlds.materials(bodies="cube").restitution.tolist() == [0.9, 0.9]
    worlds.reset()
    cube = worlds.materials(bodies="cube")
    assert (cube.friction.tolist(), cube.restitution.tolist()) == ([0.1, 0.1], [0, 0.9])


@pytest.mark.parametrize(("steps", "occupant"), [(4, ""), (30, "grain")])
def test_a_name_follows_a_removed_body_to_its_reset(
    scene: tumble.Scene, backend: tumble.Backend, steps: int, occupant: str
) -> None:
    scene.joint(type="hinge", b="cube", anchor=[0, 0.5, 0], axis=[0, 1, 0])
    scene.event(time=0.03, body="cube", remove=True)
    place = {"min": [3, 1, 0], "max": [4, 2, 1]}
    scene.emitter(name="grain", shape=tumble.sphere(0.1), mass=2, start=0.4, rate=60, count=1, **place)
    worlds = scene.build(2, backend=backend)
    worlds.step(steps)
    assert worlds.occupants(worlds=0, bodies=1).name == occupant
    assert worlds.occupants(worlds=0, bodies=["cube", 2]).id.tolist() == [-1, 2]
    assert np.isnan(worlds.states(bodies="cube").position).all()

    velocity, masses = worlds.states().velocity, worlds.masses()
    worlds.set_velocities([9, 0, 0], bodies="cube")
    worlds.set_masses([5, 6], bodies="cube")
    worlds.set_materials(friction=0.1, bodies="cube")
    worlds.set_materials(restitution=0.2, bodies="cube")
    worlds.set_motors(velocity=2)
    worlds.set_motors(max_force=30)
    assert_array_equal(worlds.states().velocity, velocity)
    assert_array_equal(worlds.masses(), masses)

    worlds.reset()
    cube, motor = worlds.materials(worlds=1, bodies="cube"), worlds.motors(worlds=1, joints=0)
    assert worlds.masses(bodies="cube").tolist() == [5, 6]
    assert_array_equal([cube.friction, cube.restitution, motor.velocity, motor.max_force], [0.1, 0.2, 2, 30])
