"""Serves the page that web/build has made, and opens it in Chromium, on its software WebGPU adapter."""

import os
import re
import shutil
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest
from playwright.sync_api import Browser, BrowserContext, expect, sync_playwright

from visitor import PATIENCE, Visitor

ROOT = Path(__file__).parents[2]
# With fewer of these the canvas stays blank.
WEBGPU = ["--enable-unsafe-webgpu", "--enable-features=Vulkan", "--use-vulkan=swiftshader", "--use-angle=swiftshader"]

expect.set_options(timeout=1000 * PATIENCE)


@pytest.fixture(scope="session")
def address() -> Iterator[str]:
    with subprocess.Popen([ROOT / "web/serve", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            found = re.search(r"http://[\d.:]+/", server.stdout.readline())
            assert found, "the page is not served: run web/build first"
            yield found.group()
        finally:
            server.terminate()


@pytest.fixture(scope="session")
def launch() -> Iterator[Callable[[list[str]], Browser]]:
    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert program, "Chromium must be on the PATH, or named by CHROMIUM"
    with sync_playwright() as playwright:
        yield lambda flags: playwright.chromium.launch(executable_path=program, args=["--disable-quic", *flags])


@pytest.fixture(scope="session")
def browser(launch: Callable[[list[str]], Browser]) -> Browser:
    return launch(WEBGPU)


@pytest.fixture
def visit(browser: Browser, address: str) -> Iterator[Callable[..., Visitor]]:
    """Opens the page. Afterwards, no script may have failed, and nothing but the page's own files been asked for."""
    contexts: list[BrowserContext] = []
    faults: list[str] = []

    def opened(query: str, size: tuple[int, int] = (900, 500), **options: Any) -> Visitor:
        contexts.append(context := browser.new_context(**options))
        context.set_default_timeout(1000 * PATIENCE)
        context.on("weberror", lambda failure: faults.append(str(failure.error)))
        context.on("console", lambda line: line.type in ("error", "warning") and faults.append(line.text))
        own = (address, f"blob:{address}")
        context.on(
            "request", lambda sent: (sent.method == "GET" and sent.url.startswith(own)) or faults.append(sent.url)
        )
        return Visitor(context.new_page(), f"{address}?{query}", size)

    yield opened
    for context in contexts:
        context.close()
    assert faults == []
