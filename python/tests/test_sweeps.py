"""Worlds that are made to differ, and batches that begin at a snapshot."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import tumble


def test_restitution_is_swept_in_a_scene_that_has_none(scene: tumble.Scene, backend: tumble.Backend) -> None:
    restitution = np.array([0, 0.3, 0.6, 0.9])
    worlds, untouched = scene.build(4, backend=backend), scene.build(backend=backend)
    worlds.set_materials(restitution=restitution, bodies="ball")
    rises = []
    for _ in range(40):
        worlds.step()
        rises.append(worlds.states(bodies="ball").velocity[:, 1])
    assert_allclose(np.max(rises, axis=0) / np.sqrt(2 * 9.81 * 1.5), restitution, atol=0.04)
    untouched.step(40)
    assert_array_equal(worlds.states(worlds=[0]).position, untouched.states().position)


def test_a_motor_that_needs_more_substeps_is_warned_of_once(scene: tumble.Scene) -> None:
    scene.joint(type="hinge", b="ball", anchor=[0, 2, 5], axis=[0, 1, 0])
    worlds = scene.build(3, backend="cpu")
    assert np.isnan(worlds.motors().velocity).all()
    worlds.set_motors(velocity=50)
    assert worlds.motors(joints=0).velocity.tolist() == [50] * 3
    with pytest.warns(tumble.TumbleWarning, match="motors of world 1 need about 10 substeps.* the 2 .*`substeps`"):
        worlds.set_motors(velocity=[[100], [290], [1]])
    worlds.set_motors(velocity=900)


def test_a_mass_that_needs_more_substeps_is_warned_of() -> None:
    def stack(substeps: int | None = None) -> tumble.Worlds:
        scene = tumble.Scene(substeps=substeps)
        scene.body(shape=tumble.plane(), kind="static")
        scene.bodies(shape=tumble.box([1, 1, 1]), position=[[0, 0.5, 0], [0, 1.5, 0]], mass=1)
        return scene.build(3, backend="cpu")

    stack().set_masses([0.5, 2, 20], bodies=2)
    for body, masses in (2, [1, 1, 1000]), (1, [9, 1, 0.001]):
        with pytest.warns(tumble.TumbleWarning, match="masses of world 2 need about 10 substeps.* sink"):
            stack().set_masses(masses, bodies=body)
        stack(10).set_masses(masses, bodies=body)


def test_a_mass_on_a_loop_of_joints_asks_for_what_it_would_alone() -> None:
    scene = tumble.Scene()
    corners = np.array([[0, 0, 0], [2, 0, 0], [1, 0, 2]])
    scene.bodies(shape=tumble.sphere(0.2), position=corners, mass=1)
    for a, b in (0, 1), (1, 2), (2, 0):
        scene.joint(type="ball", a=a, b=b, anchor=(corners[a] + corners[b]) / 2)
    alone, worlds = scene.build(backend="cpu"), scene.build(2, backend="cpu")
    alone.step()
    alone.set_masses(9000, bodies=0)
    wanted = alone.run(1)["settings"]["substeps"]
    with pytest.warns(tumble.TumbleWarning, match=f"masses of world 1 need about {wanted} substeps.* stretch"):
        worlds.set_masses([2, 9000], bodies=0)


def test_a_lone_world_is_copied_into_a_batch(scene: tumble.Scene, backend: tumble.Backend, tmp_path: Path) -> None:
    alone = scene.build(backend=backend)
    alone.step(20)
    alone.save(tmp_path / "now.tumble")
    saved = alone.states()
    of_bytes = tumble.restore(alone.snapshot(), backend=backend, copies=3)
    of_a_batch = tumble.restore(of_bytes.snapshot(), backend=backend, world=1, copies=3)
    alone.step(20)
    for worlds in of_bytes, of_a_batch, tumble.load(tmp_path / "now.tumble").build(3, backend=backend):
        worlds.step(20)
        assert_array_equal(worlds.states().position, np.repeat(alone.states().position, 3, axis=0))
        worlds.reset(1)
        assert_allclose(worlds.states(worlds=[1]).position, saved.position, atol=1e-6)
        assert_array_equal(worlds.states(worlds=[1]).velocity, saved.velocity)
    with pytest.raises(tumble.InputError, match="give the world to copy"):
        tumble.restore(of_bytes.snapshot(), backend=backend, copies=3)
