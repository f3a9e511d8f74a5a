"""The page around the viewer: its size, its failures and the benchmark."""

import gzip
import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

SITE = Path(__file__).parents[2] / os.environ.get("CARGO_TARGET_DIR", "target") / "site"

LOSE_DEVICE = """() => {
    const create = GPUDevice.prototype.createCommandEncoder;
    GPUDevice.prototype.createCommandEncoder = function (...all) {
        this.destroy();
        return create.apply(this, all);
    };
}"""


def test_the_download_is_at_most_five_megabytes():
    sizes = {path.name: len(gzip.compress(path.read_bytes(), 6)) for path in SITE.iterdir()}
    assert "tumble_bg.wasm" in sizes
    assert sum(sizes.values()) <= 5_000_000


@pytest.mark.parametrize(
    ("script", "cause", "remedy"),
    [
        ("delete Navigator.prototype.gpu", "This browser has no WebGPU", "Update your browser"),
        ("", "offers no graphics card", "hardware acceleration"),
    ],
)
def test_without_webgpu_the_page_says_what_to_do(launch, address, script, cause, remedy):
    with launch(["--disable-gpu"]) as browser:
        page = browser.new_page()
        page.add_init_script(script)
        page.goto(address)
        expect(page.locator("#failure")).to_be_visible()
        assert cause in page.inner_text("#failure-cause")
        assert remedy in page.inner_text("#failure-remedy")
        assert not page.is_visible("#progress")
        assert page.is_disabled("#show-benchmark")


@pytest.mark.parametrize("backend", ["gpu", "cpu"])
def test_after_a_lost_device_the_page_says_so_and_starts_again(visit, backend):
    visitor = visit(f"scene=bounce&backend={backend}")
    (worker,) = visitor.page.workers
    worker.evaluate(LOSE_DEVICE)
    expect(visitor.page.locator("#failure")).to_be_visible()
    assert "device was lost" in visitor.page.inner_text("#failure-cause"), visitor.page.inner_text("#failure")
    with visitor.page.expect_navigation():
        visitor.page.click("#reload")
    visitor.until_described(r"bounce at step [1-9]")


def test_the_benchmark_checks_and_times_the_device(visit):
    visitor = visit("scene=stack", permissions=["clipboard-read", "clipboard-write"])
    page = visitor.page
    page.click("#show-benchmark")
    expect(page.locator("#benchmark-status")).to_contain_text("Checking")
    page.click("#stop-benchmark")
    expect(page.locator("#benchmark-status")).to_contain_text("Stopped")

    page.fill("#steps", "5")
    page.fill("#most-bodies", "300")
    page.click("#start-benchmark")
    expect(page.locator("#start-benchmark")).to_be_visible(timeout=900_000)
    report = page.input_value("#report")
    assert page.inner_text("#benchmark-status") == "Finished.", report
    assert page.inner_text("#verdict").startswith("Passed: all"), report
    assert page.locator("#timings td:first-child").all_text_contents() == ["pile", "ring", "walls"]
    assert all(float(cell) > 0 for cell in page.locator("#timings td:nth-child(5)").all_text_contents())
    expect(page.locator("#plot")).to_have_js_property("complete", True)
    assert page.locator("#plot").evaluate("plot => plot.naturalWidth") > 0
    assert all(part in report for part in ["Chrome/", "swiftshader", "ok      compare joints", "| walls |"]), report

    assert "Warning: body" not in report

    page.click("#copy-report")
    expect(page.locator("#benchmark-status")).to_contain_text("copied")
    assert page.evaluate("navigator.clipboard.readText()") == report
    page.click("#close-benchmark")
    expect(visitor.canvas).to_be_focused()
    visitor.catch_up()
