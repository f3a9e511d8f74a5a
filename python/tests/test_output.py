"""Snapshots, exports, pictures, `compare`, `bench` and the command."""

import copy
import csv
import io
import json
import pickle
import subprocess
import sysconfig
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.image import imread
from numpy.testing import assert_allclose, assert_array_equal
from numpy.typing import NDArray

import tumble


def test_every_kind_of_snapshot_resumes_exactly(
    scene: tumble.Scene, backend: tumble.Backend, count: int | None, tmp_path: Path
) -> None:
    worlds = scene.build(count, backend=backend)
    worlds.set_materials(friction=0.1, worlds=-1)
    worlds.set_velocities([3, 0, 0], bodies="cube")
    worlds.step(10)
    worlds.save(tmp_path / "now.tumble")
    copies = [tumble.restore(worlds.snapshot(), backend=backend), pickle.loads(pickle.dumps(worlds))]
    copies += [copy.deepcopy(worlds), tumble.load(tmp_path / "now.tumble").build(backend=backend)]
    if count is not None:
        copies.append(tumble.restore(worlds.snapshot(), backend=backend, world=count - 1))
        copies.append(tumble.load(tmp_path / "now.tumble", world=count - 1).build(backend=backend))
    worlds.step(10)
    for resumed in copies:
        resumed.step(10)
        assert (resumed.step_count, resumed.backend, resumed.materials().friction[-1, 1]) == (20, backend, 0.1)
        assert_array_equal(resumed.states().position, worlds.states().position[-len(resumed) :])


def test_bad_snapshots_and_paths_are_refused(scene: tumble.Scene, tmp_path: Path) -> None:
    worlds = scene.build(2, backend="cpu")
    with pytest.raises(tumble.InputError, match="snapshot"):
        tumble.restore(worlds.snapshot()[:-5], backend="cpu")
    with pytest.raises(tumble.InputError, match=r"\.tumble"):
        worlds.save(tmp_path / "now.csv")
    with pytest.raises(tumble.TumbleError, match="missing"):
        worlds.save(tmp_path / "missing" / "now.tumble")
    with pytest.raises(tumble.InputError, match="csv"):
        worlds.run(1, out=tmp_path / "all.npy")
    assert worlds.step_count == 0 and not list(tmp_path.iterdir())


def test_a_lone_run_writes_its_exports_and_measurements(scene: tumble.Scene, tmp_path: Path) -> None:
    scene.measure(body="floor")
    worlds = scene.build(backend="cpu")
    worlds.step(5)
    summary = worlds.run(10, out=[tmp_path / "a.npz", tmp_path / "a.glb"], every=5, measure=tmp_path / "m.csv")
    assert (summary["backend"], worlds.step_count) == ("cpu", 15)
    with np.load(tmp_path / "a.npz") as arrays:
        assert arrays["step"].tolist() == [5, 10, 15]
    assert (tmp_path / "a.glb").read_bytes().startswith(b"glTF")
    assert np.loadtxt(tmp_path / "m.csv", delimiter=",", skiprows=1)[:, 0].tolist() == list(range(6, 16))


def test_a_batch_exports_every_world(scene: tumble.Scene, tmp_path: Path) -> None:
    worlds = scene.build(2, backend="cpu")
    worlds.set_poses([[7, 3, 0], [8, 3, 0]], bodies="ball")
    worlds.run(0, out=str(tmp_path / "all.csv"))
    rows = csv.DictReader((tmp_path / "all.csv").read_text().splitlines())
    assert [(row["world"], float(row["px"])) for row in rows if row["id"] == "2"] == [("0", 7), ("1", 8)]


def test_a_batchs_arrays_are_its_worlds_own(scene: tumble.Scene, backend: tumble.Backend, tmp_path: Path) -> None:
    scene.joint(name="tether", type="rope", b="ball", anchor_a=[1, 3, 5])
    worlds = scene.build(3, backend=backend)
    worlds.set_masses([1, 2, 3], bodies="ball")
    worlds.set_velocities(np.eye(3), bodies="cube")
    saved = worlds.snapshot()
    worlds.run(9, out=tmp_path / "all.npz", every=4)
    for world in range(3):
        tumble.restore(saved, backend=backend, world=world).run(9, out=tmp_path / "one.npz", every=4)
        with np.load(tmp_path / "all.npz") as every, np.load(tmp_path / "one.npz") as one:
            assert every.files == one.files and every["body_mass"][world, 2] == world + 1 and "joint_force" in one
            for name in one.files:
                assert_array_equal(every[name][world], one[name], err_msg=name, strict=True)


def read_grid(path: Path) -> dict[str, NDArray[Any]]:
    """The arrays of a `.vtu` file, flat."""
    head, _, data = path.read_bytes().partition(b'<AppendedData encoding="raw">\n_')
    arrays = {}
    for array in ElementTree.fromstring(head + b"</VTKFile>").iter("DataArray"):
        start = int(array.attrib["offset"]) + 8
        length = int.from_bytes(data[start - 8 : start], "little")
        arrays[array.attrib["Name"]] = np.frombuffer(data[start : start + length], array.attrib["type"].lower())
    return arrays


def test_a_batchs_vtk_series_names_each_ones_world(scene: tumble.Scene, tmp_path: Path) -> None:
    scene.joint(type="rope", b="ball", anchor_a=[1, 3, 5])
    worlds = scene.build(2, backend="cpu")
    worlds.set_velocities([[1, 0, 0], [2, 0, 0]], bodies="cube")
    worlds.run(5, out=tmp_path / "all.pvd")
    bodies, surfaces, joints = (
        read_grid(tmp_path / "all_frames" / f"{part}_00000005.vtu") for part in ("bodies", "surfaces", "joints")
    )
    assert bodies["world"].tolist() == [0, 0, 0, 1, 1, 1] and joints["world"].tolist() == [0, 1]
    assert_array_equal(bodies["position"], worlds.states().position.ravel())
    speeds = [surfaces["speed"][(surfaces["world"] == world) & (surfaces["id"] == 1)] for world in range(2)]
    assert_allclose(speeds, np.linalg.norm(worlds.states(bodies="cube").velocity, axis=1)[:, None].repeat(12, 1), 1e-6)


def test_each_world_presses_on_its_own_mesh(backend: tumble.Backend, tmp_path: Path) -> None:
    scene = tumble.Scene()
    scene.body(shape=tumble.mesh(vertices=[[-4, 0, -2], [0, 0, 4], [4, 0, -2]], triangles=[[0, 1, 2]]), kind="static")
    scene.body(shape=tumble.box([1, 1, 1]), position=[0, 0.5, 0])
    worlds, mass = scene.build(2, backend=backend), np.array([10, 30])
    worlds.set_masses(mass, bodies=1)
    worlds.run(20, out=tmp_path / "all.pvd")
    surfaces, area = read_grid(tmp_path / "all_frames" / "surfaces_00000020.vtu"), 24
    assert_allclose(surfaces["pressure"][surfaces["id"] == 0], 9.81 * mass / area, rtol=0.01)


def test_a_film_steps_on_and_ends_with_the_picture(scene: tumble.Scene, count: int | None, tmp_path: Path) -> None:
    worlds = scene.build(count, backend="cpu")
    look: tumble.Look = {
        "size": (64, 48),
        "target": [3, 1, 5],
        "distance": 30,
        "spacing": count and 7,
        "colour": "load",
    }
    files = worlds.film(tmp_path / "f.png", 20, every=10, **look)
    assert [file.name for file in files] == ["f-0000.png", "f-0001.png", "f-0002.png"] and worlds.step_count == 20
    first, last = (np.round(255 * imread(file)[..., :3]) for file in files[::2])
    assert np.array_equal(last, worlds.picture(**look)) and not np.array_equal(first, last)
    assert worlds.film(tmp_path / "f.gif", 4, size=(32, 24))[0].read_bytes().startswith(b"GIF")
    with pytest.raises(TypeError, match="has no 'color'"):
        worlds.picture(color="speed")  # type: ignore[call-arg]


def test_a_picture_is_an_array_that_shows_itself(backend: tumble.Backend, count: int | None, tmp_path: Path) -> None:
    scene = tumble.Scene()
    scene.body(shape=tumble.box([1, 1, 1]), colour="#f00")
    worlds = scene.build(count, backend=backend)
    picture = worlds.picture(worlds=0, size=(64, 48))
    assert picture.shape == (48, 64, 3) and picture.dtype == np.uint8 and not picture.flags.writeable
    red, green, _ = picture[24, 32].astype(int)
    assert red > 2 * green
    assert_array_equal(np.round(255 * imread(io.BytesIO(picture._repr_png_() or b""))[..., :3]), picture)
    assert picture[..., 0].view(tumble.Picture)._repr_png_() is None and isinstance(picture.mean(), np.float64)
    picture[:10].view(tumble.Picture).save(tmp_path / "top.png")
    assert imread(tmp_path / "top.png").shape[:2] == (10, 64)
    assert np.array_equal(worlds.picture(size=(64, 48)), picture) == (count is None)
    for bad in {"size": (0, 5)}, {"size": (65535, 65535)}, {"fov": np.nan}, {"colour": "red"}, {"distance": -1}:
        with pytest.raises(tumble.InputError):
            worlds.picture(**bad)


def test_compare_and_bench_report(scene: tumble.Scene) -> None:
    report = scene.compare(5)
    assert report["agrees"] and report["steps_compared"] == 5, report["conclusion"]
    assert any(stage["samples"] > 0 for stage in report["stages"])
    timing = scene.bench(3, worlds=4, backend="cpu")
    assert (timing["worlds"], timing["steps"]) == (4, 3) and timing["stages_ms"]


def test_the_command_is_installed_and_gives_the_same_state(scene: tumble.Scene, tmp_path: Path) -> None:
    scene.save(tmp_path / "scene.toml")
    program = Path(sysconfig.get_path("scripts"), "tumble")
    printed = subprocess.check_output([program, "run", tmp_path / "scene.toml", "--steps=9", "--backend=cpu", "--json"])
    assert json.loads(printed)["state_hash"] == scene.build(backend="cpu").run(9)["state_hash"]
    assert subprocess.check_output([program, "--version"], text=True).split() == ["tumble", tumble.__version__]
