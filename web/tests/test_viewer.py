"""The viewer on the page, with a mouse and with fingers."""

import io
import tomllib

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

# On a canvas of 900 x 500.
RESTITUTION_FIELD = (752, 115)
# On one of 600 x 700 that is touched.
RESTITUTION_SLIDER_BELOW = (353, 537)
STEP_BUTTON_BELOW = (98, 484)

# Its underside is 1 m above the ground.
BALL = b"""
[[body]]
kind = "static"
shape = { type = "plane" }

[[body]]
name = "ball"
shape = { type = "sphere", radius = 0.5 }
position = [0, 1.5, 0]
"""


def pixels_of(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), dtype=int)


def vivid(pixels):
    """Only bodies have strong colours."""
    return np.ptp(pixels, axis=2) > 80


def with_ball(visit, **options):
    """Returns the visitor, and where the ball is on the canvas."""
    visitor = visit("scene=stack&paused&backend=gpu&yaw=0&pitch=0", **options)
    visitor.drop({"drop.toml": BALL})
    visitor.until_title("drop (paused)")
    picture = pixels_of(visitor.save("p", "drop.png"))
    row, column = np.argwhere(vivid(picture)).mean(axis=0)
    return visitor, (column + (visitor.canvas.bounding_box()["width"] - picture.shape[1]) / 2, row)


def test_the_pile_draws_and_comes_to_rest(visit):
    visitor = visit("backend=gpu&paused&set=world.sleeping=true")
    # A software adapter is given the fewest boxes.
    visitor.until_described("pile at step 0: 205 bodies")

    def height_of_boxes():
        boxes = vivid(pixels_of(visitor.canvas.screenshot())[60:, 300:600])
        assert boxes.sum() > 1000
        return np.count_nonzero(boxes.any(axis=1))

    visitor.press("Escape")
    visitor.catch_up()
    falling = height_of_boxes()
    visitor.press("]", "]", "Space")
    visitor.until_described(r"step [\d,]{3,}: 205 bodies, 0 awake")
    boxes = tomllib.loads(visitor.save("Shift+S", "pile-now.toml").decode())["body"][5:]
    places = np.array([box["position"] for box in boxes])
    assert len(boxes) == 200
    assert abs(places[:, [0, 2]]).max() < 4.5
    assert 0.45 < places[:, 1].min() < places[:, 1].max() < 12
    assert height_of_boxes() < 0.7 * falling


def test_a_restitution_typed_into_the_panel_changes_the_bounce(visit):
    visitor, ball = with_ball(visit)

    def rebound():
        """It lands after 0.45 s."""
        visitor.press("Space")
        heights = visitor.plotted_until("height, m", 1.0)
        visitor.press("Space")
        return max(height - 0.5 for time, height in heights if time > 0.5)

    visitor.click(*ball)
    visitor.until_title("drop: ball (paused)")
    assert rebound() == pytest.approx(0, abs=0.02)
    visitor.press("r")
    visitor.catch_up()
    visitor.click(*RESTITUTION_FIELD)
    visitor.until_title("drop: ball (paused, typing)")
    visitor.press("Control+a", "0", ".", "8", "Enter")
    visitor.until_title("drop: ball (paused)")
    assert rebound() == pytest.approx(0.64, abs=0.03)
    assert b"restitution = 0.8" in visitor.save("s", "drop-edited.toml")


def test_a_finger_carries_a_body_and_its_cpu_twin_and_two_fingers_zoom(visit):
    visitor, (x, y) = with_ball(visit, size=(600, 700), has_touch=True, is_mobile=True)
    screen = visitor.page.context.new_cdp_session(visitor.page)

    def touch(phase, *places):
        points = [dict(zip("xy", visitor.on_page(*place), strict=True), id=id) for id, place in enumerate(places)]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{phase}", "touchPoints": points})
        visitor.catch_up()

    def area_of_ball():
        return vivid(pixels_of(visitor.save("p"))).sum()

    visitor.press("g")
    touch("Start", (x, y))
    touch("Move", (x, y - 20))
    visitor.until_title("drop: ball (paused)")
    visitor.press("Space")
    _, held = visitor.plotted_until("height, m", 1.5)[-1]
    assert 1.55 < held < 2.5
    visitor.until_described("The GPU and the CPU agree")
    assert max(distance for _, distance in visitor.plotted("largest")) < 1e-3
    visitor.press("Space")
    touch("End")

    visitor.press("Escape", "f")
    before = area_of_ball()
    touch("Start", (100, 150), (500, 150))
    touch("Move", (150, 150), (450, 150))
    touch("Move", (200, 150), (400, 150))
    touch("End")
    assert area_of_ball() == pytest.approx(before / 4, rel=0.2)


def test_taps_work_the_panels_of_an_upright_tablet(visit):
    visitor, _ = with_ball(visit, size=(600, 700), has_touch=True, is_mobile=True, device_scale_factor=2)
    visitor.page.touchscreen.tap(*visitor.on_page(*RESTITUTION_SLIDER_BELOW))
    visitor.catch_up()
    ball = tomllib.loads(visitor.save("s").decode())["body"][1]
    assert ball["restitution"] == pytest.approx(0.5, abs=0.1)
    visitor.page.touchscreen.tap(*visitor.on_page(*STEP_BUTTON_BELOW))
    visitor.until_described("at step 1:")


@pytest.mark.parametrize("lesson", ["bounce", "stack", "plough", "ice"])
def test_a_link_opens_straight_on_an_experiment(visit, lesson):
    visitor = visit(f"scene={lesson}&backend=gpu")
    visitor.until_title(lesson)
    # Only a lesson plots lines that are named by a letter.
    assert len(visitor.plotted_until("A", 0.1)) > 1


def test_a_batch_of_worlds_moves_and_is_drawn(visit):
    visitor = visit("scene=pile&count=8&worlds=4&backend=gpu")
    visitor.until_described(r"at step [1-9]\d")
    assert vivid(pixels_of(visitor.save("p", "pile.png"))).any()


def test_a_faulty_link_says_what_is_wrong_and_still_opens(visit):
    visitor = visit("scene=ice&tracker=1&colour=<b>red</b>&paused")
    visitor.until_title("ice (paused)")
    assert any("`tracker`" in warning for warning in visitor.warnings)
    assert any("'<b>red</b>'" in warning and "speed" in warning for warning in visitor.warnings)

    visitor = visit("scene=icy")
    visitor.until_title("pile")
    assert any('"ice"' in warning or "`ice`" in warning for warning in visitor.warnings), visitor.warnings


def test_more_worlds_than_fit_the_page_are_refused(visit):
    visitor = visit("scene=stack&worlds=100000")
    assert any("use fewer worlds" in warning for warning in visitor.warnings), visitor.warnings


def test_the_address_follows_the_scene(visit, address):
    visitor = visit("scene=ice&paused&backend=cpu")
    visitor.drop({"drop.toml": BALL})
    expect(visitor.page).to_have_url(f"{address}?backend=cpu")
