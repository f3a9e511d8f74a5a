"""Describing and loading scenes."""

import copy
import json
import pickle
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import tumble


def test_arrays_make_the_bodies_that_single_calls_do() -> None:
    position, radius = np.arange(9, dtype=np.float32).reshape(3, 3), np.array([0.1, 0.2, 0.3])
    many, single = tumble.Scene(), tumble.Scene()
    shared = {"velocity": (1, 2, 3), "groups": [0, 2], "rotation": {"degrees": [0, 0, 30]}}
    ids = many.bodies(shape=tumble.sphere(radius), position=position, mass=[1, 2, 3], name=list("abc"), **shared)
    for i, name in enumerate("abc"):
        assert single.body(shape=tumble.sphere(radius[i]), position=position[i], mass=i + 1, name=name, **shared) == i
    assert ids == range(3)
    assert many.build(backend="cpu").snapshot() == single.build(backend="cpu").snapshot()
    assert many.bodies(shape=tumble.box([1, 1, 1]), position=np.zeros((0, 3))) == range(0)


def test_a_scene_copies_its_values_and_keeps_their_bits() -> None:
    scene, position = tumble.Scene(), np.array([0.1 + 0.2, 1 / 3, 1e-7])
    name = 'a "name" \\ with\nmarks é'
    scene.body(shape=tumble.sphere(1), position=position, name=name, colour=None)
    expected, position[:] = position.copy(), 0
    assert_array_equal(scene.build(backend="cpu").states(worlds=0, bodies=name).position, expected)


def test_every_table_and_shape_is_read(tmp_path: Path) -> None:
    corners = np.vstack([np.zeros(3), np.eye(3)])
    scene = tumble.Scene(gravity=np.zeros(3), dt=0.01)
    steel, rod = scene.material("steel", density=7850), scene.shape("rod", tumble.cylinder(0.1, 1))
    scene.pair(materials=[steel, steel], friction=0.1)
    shapes = [
        rod,
        tumble.capsule(0.2, 1),
        tumble.hull(points=corners),
        tumble.mesh(vertices=corners, triangles=np.array([[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])),
        tumble.compound([{"shape": tumble.sphere(0.3), "position": [0, 1, 0]}]),
    ]
    scene.bodies(shape=shapes, material=steel, position=np.outer(range(5), [5, 0, 0]))
    scene.lattice(name="grid", shape=tumble.sphere(0.1), counts=[2, 2, 2], position=[0, 10, 0])
    scene.chain([0, 20, 0], [2, 20, 0], links=4, name="link")
    scene.event(time=0, body=0, velocity=[0, 0, 1])
    scene.save(tmp_path / "all.toml")
    for source in scene, tumble.load(tmp_path / "all.toml"):
        worlds = source.build(backend="cpu")
        worlds.step(10)
        assert (worlds.body_names.count("grid"), worlds.body_names.count("link"), len(worlds.joint_ids)) == (8, 4, 4)
        assert_allclose(worlds.states(worlds=0, bodies=0).position, [0, 0, 0.1], atol=1e-9)


def test_a_built_in_scene_takes_a_count_and_overrides() -> None:
    overrides = {"world.dt": np.float64(0.01), "body.1.position": np.array([7, 8, 9]), "body.1.name": 'a "b"'}
    overrides |= {"body.1.rotation": {"axis": [0, 1, 0], "degrees": 180}}
    worlds = tumble.load("stack", count=3, set=overrides).build(2, backend="cpu")
    assert (len(worlds), worlds.dt, worlds.body_ids.size) == (2, 0.01, 4)
    assert_allclose(worlds.poses()[1, worlds.body_names.index('a "b"')], [7, 8, 9, 0, 1, 0, 0], atol=1e-7)


@pytest.mark.parametrize(("name", "count"), [("pile", 20), ("ragdolls", 20), ("wrecking", 40), ("ice", None)])
def test_a_loaded_scene_is_added_to_and_keeps_its_bits(name: str, count: int | None) -> None:
    scene = tumble.load(name, count=count)
    before = scene.build(backend="cpu")
    bob = scene.body(name="bob", shape=tumble.sphere(0.5), position=[101, 50, 0])
    pivot = scene.joint(type="ball", b="bob", anchor=[100, 50, 0])
    after = scene.build(backend="cpu")
    assert (bob, pivot) == (before.body_ids.size, before.joint_ids.size)
    assert_array_equal(after.states(bodies=before.body_ids).position, before.states().position)
    after.step(10)
    assert_allclose(np.linalg.norm(after.states(worlds=0, bodies=bob).position - [100, 50, 0]), 1, atol=1e-3)


def test_a_loaded_scene_takes_every_table_and_is_copied(tmp_path: Path) -> None:
    scene = tumble.load("stack", count=2)
    steel, rod = scene.material("mild steel", density=8000), scene.shape("röd", tumble.box([0.5, 1, 2]))
    scene.bodies(name='a "b"', shape=rod, material=steel, position=[[5, 1, 0], [9, 1, 0]], sensor=False)
    scene.region(max=[np.inf, -1, np.inf])
    scene.measure(name="ground", body=0)
    assert "'stack', 1 [material], 1 [shape], 2 [body]" in repr(scene)
    for other in copy.deepcopy(scene), pickle.loads(pickle.dumps(scene)):
        assert other.body(shape=tumble.sphere(1), position=[0, 9, 0]) == 5
        assert other.build(backend="cpu").masses(worlds=0, bodies='a "b"').tolist() == [8000, 8000]
    scene.build(backend="cpu").save(tmp_path / "now.tumble")
    assert pickle.loads(pickle.dumps(tumble.load(tmp_path / "now.tumble"))).build(backend="cpu").body_ids.size == 5


def test_a_flag_in_a_message_is_named_as_python_has_it(scene: tumble.Scene, tmp_path: Path) -> None:
    scene.build(2, backend="cpu").save(tmp_path / "two.tumble")
    with pytest.raises(tumble.InputError, match="--worlds is the argument `worlds`"):
        tumble.load(tmp_path / "two.tumble").build(3, backend="cpu")
    with pytest.raises(tumble.InputError, match="open a file with `load`"):
        tumble.restore(tmp_path / "two.tumble")  # type: ignore[arg-type]


def test_a_snapshot_cannot_be_added_to(scene: tumble.Scene, tmp_path: Path) -> None:
    scene.build(backend="cpu").save(tmp_path / "now.tumble")
    with pytest.raises(tumble.InputError, match="is a snapshot"):
        tumble.load(tmp_path / "now.tumble").body(shape=tumble.sphere(1))


def test_a_gltf_scene_is_loaded_and_never_written_over(tmp_path: Path) -> None:
    physics = {"motion": {"linearVelocity": [1, 0, 0]}, "collider": {"geometry": {"shape": 0}}}
    document = {
        "asset": {"version": "2.0"},
        "extensionsUsed": ["KHR_physics_rigid_bodies", "KHR_implicit_shapes"],
        "extensions": {"KHR_implicit_shapes": {"shapes": [{"type": "sphere"}]}},
        "nodes": [{"name": "ball", "extensions": {"KHR_physics_rigid_bodies": physics}}],
        "scenes": [{"nodes": [0]}],
    }
    path = tmp_path / "ball.gltf"
    path.write_text(json.dumps(document))
    worlds = tumble.load(path).build(backend="cpu")
    assert worlds.states(bodies="ball").velocity.tolist() == [[1, 0, 0]]
    with pytest.raises(tumble.InputError, match="is the scene itself"):
        worlds.run(1, out=path)
    with pytest.raises(tumble.InputError, match=r"\.toml"):
        tumble.load(path).save(path)


def test_emitters_and_regions_change_a_lone_world(backend: tumble.Backend) -> None:
    scene = tumble.Scene()
    scene.body(shape=tumble.sphere(0.1), position=[0, -5, 0])
    scene.emitter(name="drop", shape=tumble.sphere(0.1), rate=600, count=3, min=[-2, 9, -2], max=[2, 9, 2])
    scene.region(max=[np.inf, -1, np.inf])
    worlds = scene.build(backend=backend)
    assert worlds.body_ids.tolist() == [0]
    worlds.step(20)
    assert worlds.body_ids.tolist() == [1, 2, 3]
    assert_array_equal(worlds.states(bodies=[3, -3]).position, worlds.states(bodies="drop").position[:, [2, 0]])
    with pytest.raises(tumble.SelectionError, match="ids from 1 to 3"):
        worlds.states(bodies=0)


def test_a_batch_has_a_slot_for_each_body_that_any_world_has(backend: tumble.Backend) -> None:
    scene = tumble.Scene()
    scene.body(name="stone", shape=tumble.sphere(0.1), position=[0, -5, 0])
    scene.emitter(name="drop", shape=tumble.sphere(0.1), rate=600, count=3, min=[-2, 9, -2], max=[2, 9, 2])
    scene.region(max=[np.inf, -1, np.inf])
    alone, worlds = scene.build(backend=backend), scene.build(2, backend=backend)
    assert list(worlds.body_names) == ["stone"]
    alone.step(20)
    worlds.step(20)
    worlds.reset(1)
    assert worlds.body_names == ("stone", "", "", "")
    position = worlds.states().position
    assert np.isnan(position[..., 0]).tolist() == [[True, False, False, False], [False, True, True, True]]
    assert_array_equal(position[0, 1:], alone.states().position[0])
    worlds.reset(0)
    assert worlds.poses().shape == (2, 1, 7)
    assert worlds.body_ids.tolist() == [0]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"frction": 1}, r"^body 0: .*friction"),
        ({"position": [0, np.nan, 0]}, "position"),
        ({"position": np.zeros((2, 3))}, "position"),
        ({"mass": 1j}, "mass holds 1j"),
        ({"mass": -1}, "mass is -1"),
        ({"mass": 10**30}, "mass"),
    ],
)
def test_a_bad_key_is_named(keys: dict[str, Any], message: str) -> None:
    scene = tumble.Scene()
    with pytest.raises(tumble.InputError, match=message):
        scene.body(shape=tumble.sphere(1), **keys)
        scene.build(backend="cpu")


def test_other_mistakes_name_their_remedies(scene: tumble.Scene, tmp_path: Path) -> None:
    with pytest.raises(tumble.InputError, match="position has 2, mass has 3"):
        scene.bodies(shape=tumble.sphere(1), position=np.zeros((2, 3)), mass=np.ones(3))
    with pytest.raises(tumble.InputError, match="no key has an entry for each body"):
        scene.bodies(shape=tumble.sphere(1), position=[0, 0, 0])
    with pytest.raises(tumble.InputError, match="pile"):
        tumble.load("pilee")
    with pytest.raises(tumble.InputError, match="cannot be read"):
        tumble.load(tmp_path / "missing.toml")
    with pytest.raises(tumble.InputError, match='use "auto", "gpu" or "cpu"'):
        scene.build(backend="cuda")  # type: ignore[arg-type]
    for count in 0, -1, 10**9, 10**30, 2.0:
        with pytest.raises(tumble.InputError, match="worlds is"):
            scene.build(count, backend="cpu")  # type: ignore[arg-type]


def test_the_engines_warnings_point_at_the_caller() -> None:
    with pytest.warns(tumble.TumbleWarning, match="fixed size") as caught:
        tumble.load("bounce", count=5)
    assert caught[0].filename == __file__
