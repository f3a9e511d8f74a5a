"""Files that are dropped on the page, or saved from it."""

import json
import subprocess
from pathlib import Path

from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
MUG = (ROOT / "scenes/models/mug.obj").read_bytes()
MARKUP = "<img src=x onerror=alert(1)>"


def tumble(*arguments):
    return json.loads(subprocess.run(["tumble", *arguments, "--json"], check=True, stdout=subprocess.PIPE).stdout)


def test_a_bad_file_is_refused_and_the_old_scene_stays(visit):
    visitor = visit("scene=stack&paused&backend=gpu")
    notice = visitor.page.locator("#notice")
    refusals = [
        ({f"{MARKUP}.toml": b"[[body]]\nshape = { type = 'sphere', radios = 1 }"}, f"{MARKUP}.toml:2"),
        ({"cut.tumble": b"TUMBLE\r\n\x02"}, "is cut off"),
        ({"empty.stl": b""}, "is empty"),
        ({"noise.glb": bytes(range(256))}, "noise.glb"),
        ({"lone.toml": b"[[body]]\nshape = { type = 'mesh', file = 'mug.obj' }"}, "give it together with the scene"),
        ({"a.toml": b"", "b.toml": b""}, "one scene or model at a time"),
    ]
    for files, words in refusals:
        visitor.drop(files)
        expect(notice).to_contain_text(words)
        visitor.until_title("stack (paused, error)")
    visitor.press("Escape", ".")
    visitor.until_title("stack (paused)")
    visitor.until_described("stack at step 1:")


def test_a_scene_with_its_mesh_a_model_alone_and_a_gltf_scene_open(visit, tmp_path):
    visitor = visit("scene=stack&backend=gpu")
    # Its emitter waits for the device, and so does its event.
    scene = b"""
        [[body]]
        name = "mug"
        shape = { type = "hull", file = "models/mug.obj", scale = 10 }
        [[emitter]]
        shape = { type = "sphere", radius = 0.1 }
        rate = 100
        count = 7
        min = [-1, 5, -1]
        max = [1, 5, 1]
        [[event]]
        time = 0.05
        body = "mug"
        position = [0, 1, 0]
    """
    visitor.drop({"mug.obj": MUG, "spout.toml": scene})
    visitor.until_described(r"spout at step \d+: 8 bodies")

    visitor.press("Space")
    visitor.drop({f"{MARKUP}.OBJ": MUG})
    visitor.until_described(": 28 bodies")
    visitor.until_title(f"{MARKUP} (paused)")
    expect(visitor.page.locator("#warnings")).to_contain_text(f"{MARKUP}.OBJ is a model")
    assert visitor.page.locator("body img").count() == visitor.page.locator("#plot").count()

    with visitor.page.expect_file_chooser() as chooser:
        visitor.page.click("#open")
    path = ROOT / "fuzz/seeds/mesh/physics.gltf"
    chooser.value.set_files(path)
    visitor.until_described(f"physics at step 0: {tumble('run', path, '--steps', '0')['bodies']} bodies")


def test_snapshots_pass_between_the_program_and_the_page(visit, tmp_path):
    native, returned = tmp_path / "native.tumble", tmp_path / "returned.tumble"
    tumble("run", "pile", "--count", "40", "--steps", "90", "--backend", "cpu", "--save", native)

    # The CPU holds a state in the precision of the file, so there nothing may change.
    visitor = visit("scene=stack&paused&backend=cpu")
    visitor.drop({"native.tumble": native.read_bytes()})
    visitor.until_described("native at step 90: 45 bodies")
    assert visitor.save("k", "native.tumble") == native.read_bytes()

    visitor = visit("scene=stack&paused&backend=gpu")
    visitor.drop({"native.tumble": native.read_bytes()})
    visitor.until_described("native at step 90: 45 bodies")
    visitor.press(".", ".", ".")
    visitor.until_described("at step 93")
    returned.write_bytes(visitor.save("k"))
    through_page = tumble("run", returned, "--steps", "2", "--backend", "cpu")
    unbroken = tumble("run", native, "--steps", "5", "--backend", "cpu")
    assert (through_page["steps"], through_page["bodies"]) == (95, 45)
    assert abs(through_page["energy"]["potential"] / unbroken["energy"]["potential"] - 1) < 1e-3
