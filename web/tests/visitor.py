"""Works the page as a person does. The panels are drawn on the canvas, so they are reached by their places."""

import csv
import io
import re
import time
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Page, expect

PATIENCE = 300
"""s. A software adapter on a busy machine is very slow."""

DROP = """files => {
    const dataTransfer = new DataTransfer();
    files.forEach(([name, bytes]) => dataTransfer.items.add(new File([new Uint8Array(bytes)], name)));
    document.getElementById("canvas").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


class Visitor:
    def __init__(self, page: Page, link: str, size: tuple[int, int]) -> None:
        """Returns once the scene shows on a canvas of this size."""
        self.page = page
        self.canvas = page.locator("#canvas")
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.goto(link)
        expect(page.locator("#progress")).to_be_hidden()
        assert not page.is_visible("#failure"), page.inner_text("#failure")
        self.warnings = page.locator("#warnings span").all_text_contents()
        for _ in self.warnings:
            page.locator("#warnings button").first.click()
        page.set_viewport_size({"width": size[0], "height": size[1] + round(self.canvas.bounding_box()["y"])})
        self.canvas.focus()
        # A picture can be saved of anything, and shows that the new size has been through a frame.
        self.save("p")

    def on_page(self, x: float, y: float) -> tuple[float, float]:
        return x, y + self.canvas.bounding_box()["y"]

    def click(self, x: float, y: float) -> None:
        self.page.mouse.click(*self.on_page(x, y))

    def press(self, *keys: str) -> None:
        for key in keys:
            self.page.keyboard.press(key)

    def drop(self, files: dict[str, bytes]) -> None:
        self.page.evaluate(DROP, [[name, list(contents)] for name, contents in files.items()])

    def until_title(self, title: str) -> None:
        expect(self.page).to_have_title(f"{title} - Tumble")

    def until_described(self, pattern: str) -> None:
        expect(self.canvas).to_have_attribute("aria-label", re.compile(pattern))

    def until(self, holds: Callable[[], bool]) -> None:
        deadline = time.monotonic() + PATIENCE
        while not holds():
            assert time.monotonic() < deadline, "gave up waiting"
            self.page.wait_for_timeout(200)

    def save(self, key: str, name: str | None = None) -> bytes:
        with self.page.expect_download() as download:
            self.press(key)
        assert name in (None, download.value.suggested_filename)
        return Path(download.value.path()).read_bytes()

    def catch_up(self) -> None:
        """Returns once the input so far has been through a frame."""
        self.save("l")

    def plotted(self, line: str) -> list[tuple[float, float]]:
        rows = csv.DictReader(io.StringIO(self.save("l").decode()))
        return [(float(row["time"]), float(row["value"])) for row in rows if row["line"] == line]

    def plotted_until(self, line: str, seconds: float) -> list[tuple[float, float]]:
        self.until(lambda: any(at >= seconds for at, _ in self.plotted(line)))
        return self.plotted(line)
