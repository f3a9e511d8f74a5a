"""Selectors, shapes and types, and writes that are refused."""

import dataclasses
from collections.abc import Callable
from typing import Any

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import tumble

SELECTORS = [
    *(..., 1, -1, np.int8(2), np.array(0), slice(1, None), slice(None, None, -1), slice(0, 0), range(2)),
    *([], [2, 0, 2], [-3], np.array([1], dtype=np.uint64), [True, False, True], np.zeros(3, dtype=bool)),
]


@pytest.mark.parametrize("selector", SELECTORS, ids=repr)
def test_a_selector_picks_what_it_would_from_an_array(
    scene: tumble.Scene, backend: tumble.Backend, selector: Any
) -> None:
    worlds = scene.build(3, backend=backend)
    position = np.arange(27.0).reshape(3, 3, 3)
    worlds.set_poses(position)
    assert_array_equal(worlds.states(worlds=selector).position, position[selector], strict=True)
    assert_array_equal(worlds.states(bodies=selector).position, position[:, selector, :], strict=True)
    assert_array_equal(worlds.poses(worlds=selector)[..., :3], position[selector].astype(np.float32), strict=True)


def test_names_choose_bodies(scene: tumble.Scene) -> None:
    scene.lattice(name="grain", shape=tumble.sphere(0.1), counts=[2, 1, 1], position=[9, 9, 9])
    worlds = scene.build(2, backend="cpu")
    position = worlds.states().position
    cases: list[tuple[Any, Any]] = [("ball", 2), ("grain", [3, 4]), (["grain", 0, "cube"], [3, 4, 0, 1])]
    for names, ids in [*cases, (np.array(["ball"]), [2])]:
        assert_array_equal(worlds.states(bodies=names).position, position[:, ids], strict=True)
    with pytest.raises(tumble.SelectionError, match="did you mean 'ball'"):
        worlds.states(bodies="bal")


@pytest.mark.parametrize(
    "selector", [3, -4, [0, 7], 1.0, True, [True], [[0]], [[0], [1, 2]], {0}, 2**70, np.uint64(2**64 - 1)], ids=repr
)
def test_a_bad_selector_is_an_index_error(scene: tumble.Scene, selector: Any) -> None:
    worlds = scene.build(3, backend="cpu")
    with pytest.raises(IndexError, match="worlds"):
        worlds.reset(selector)
    with pytest.raises(IndexError, match="bodies"):
        worlds.states(bodies=selector)


def test_all_that_is_read_is_read_only(scene: tumble.Scene, count: int | None) -> None:
    scene.joint(type="ball", b="ball")
    worlds = scene.build(count, backend="cpu")
    worlds.step()
    records: list[Any] = [worlds.states(), worlds.states(worlds=0, bodies=1), worlds.joint_states(), worlds.materials()]
    records += [worlds.contacts(), worlds.take_events(), worlds.cast_rays([0, 9, 0], [0, -1, 0], worlds=0)]
    arrays = [getattr(record, field.name) for record in records for field in dataclasses.fields(record)]
    for array in *arrays, worlds.poses(), worlds.contact_forces(), worlds.body_ids:
        with pytest.raises(ValueError, match="read-only"):
            array[...] = 0


def test_lists_and_any_real_type_or_layout_are_written(scene: tumble.Scene) -> None:
    worlds = scene.build(2, backend="cpu")
    wanted = np.array([[1, 2, 3], [4, 5, 6]])
    unaligned = np.frombuffer(b"\0" + wanted.astype(np.float64).tobytes(), offset=1).reshape(2, 3)
    forms = [wanted.tolist(), np.asfortranarray(wanted), wanted.repeat(2, axis=1)[:, ::2], unaligned]
    for form in *forms, *(wanted.astype(kind) for kind in ["f2", "f4", ">f8", "u1"]):
        worlds.set_velocities(0, 0)
        worlds.set_velocities(form, bodies="ball")
        assert_array_equal(worlds.states(bodies="ball").velocity, wanted)


def test_what_a_write_leaves_out_is_kept(scene: tumble.Scene, count: int | None) -> None:
    scene.body(shape=tumble.sphere(1), position=[9, 9, 9])
    worlds = scene.build(count, backend="cpu")
    worlds.set_poses(rotation=[0, 2, 0, 0], bodies=2)
    worlds.set_poses([1, 2, 3], bodies=2)
    worlds.set_velocities(angular_velocity=[0, 0, 4], bodies=2)
    worlds.set_velocities([5, 0, 0], bodies=2)
    worlds.set_materials(friction=0.9, bodies=2, worlds=-1)
    worlds.set_materials(restitution=0.7, bodies=2)
    ball, material = worlds.states(worlds=-1, bodies=2), worlds.materials(worlds=-1, bodies=2)
    assert_allclose([*ball.position, *ball.rotation], [1, 2, 3, 0, 1, 0, 0])
    assert_allclose([*ball.velocity, *ball.angular_velocity], [5, 0, 0, 0, 0, 4])
    assert_allclose([material.friction, material.restitution], [0.9, 0.7])


BAD_WRITES: list[tuple[Callable[[tumble.Worlds], object], str]] = [
    (lambda w: w.set_poses([[0.0, 9, 0], [0, np.nan, 0]], bodies=[1, 2]), "position.* is NaN"),
    (lambda w: w.set_poses(rotation=[[1, 0, 0, 0], [0, 0, 0, 0]], bodies=[1, 2]), "rotation"),
    (lambda w: w.set_poses(rotation=[0, 0, 1]), "must have 4 components"),
    (lambda w: w.set_poses(1.0), "must have 3 components"),
    (lambda w: w.set_poses(np.zeros((5, 3))), r"\(5, 3\), which does not broadcast"),
    (lambda w: w.set_poses([[0, 0, 0], [1, 1]]), "rows of different lengths"),
    (lambda w: w.set_poses(), "give position or rotation"),
    (lambda w: w.set_velocities([[1.0, 0, 0], [np.inf, 0, 0]], bodies=[1, 2]), "velocity.* is inf"),
    (lambda w: w.set_velocities([1, 0, 0], bodies=[1, 0]), "static"),
    (lambda w: w.set_velocities([1j, 0, 0], bodies=1), "complex"),
    (lambda w: w.set_velocities(np.ma.array([1, 0, 0], mask=True), bodies=1), "masked"),
    (lambda w: w.apply_forces([[900.0, 0, 0], [np.nan, 0, 0]], bodies=[1, 2]), "force.* is NaN"),
    (lambda w: w.apply_forces([900, 0, 0], bodies=[1, 0]), "not dynamic"),
    (lambda w: w.set_masses([5, -1], bodies=[1, 2]), "mass.* is -1"),
    (lambda w: w.set_masses("5", bodies=1), "real numbers"),
    (lambda w: w.set_materials(friction=[0.1, 0.1, np.nan]), "friction.* is NaN"),
    (lambda w: w.set_motors(velocity=[1, np.nan]), "velocity.* is NaN"),
    (lambda w: w.set_motors(position=1), "give stiffness"),
    (lambda w: w.set_motors(velocity=1, axis="rx"), "general"),
    (lambda w: w.cast_rays([0, 0, 0], [0, 0, 0]), "direction"),
    (lambda w: w.cast_rays([0, np.nan, 0], [0, 1, 0]), "origin"),
    (lambda w: w.cast_rays([0, 0, 0], [0, 1, 0], mask=[32]), "at most 31"),
    (lambda w: w.step(-1), "at least 0"),
]


@pytest.mark.parametrize(("write", "message"), BAD_WRITES, ids=[message for _, message in BAD_WRITES])
def test_a_refused_call_changes_nothing(
    scene: tumble.Scene, count: int | None, write: Callable[[tumble.Worlds], object], message: str
) -> None:
    scene.joint(type="slider", b="cube", axis=[1, 0, 0])
    scene.joint(type="slider", b="ball", axis=[0, 1, 0])
    worlds, untouched = scene.build(count, backend="cpu"), scene.build(count, backend="cpu")
    with pytest.raises(tumble.InputError, match=message):
        write(worlds)
    worlds.step(3)
    untouched.step(3)
    assert worlds.snapshot() == untouched.snapshot()


def test_a_value_for_each_world_gets_a_hint(scene: tumble.Scene) -> None:
    with pytest.raises(ValueError, match=r"friction\[:, None\]"):
        scene.build(5, backend="cpu").set_materials(friction=np.ones(5))
