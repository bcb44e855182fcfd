"""The page of `leastway play`: dragging the goal on 1024 x 1024 cells, in Chromium.

A redraw lasts from the pointer's event until the frame that shows the new path has been drawn.
The figure is the median of a drag that begins 3 s after the page opens, by when a slow map has been
prepared in the background. Another begins at once.
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

import leastway as lw
from benchmarks import maps
from benchmarks.harness import Row

SHAPE = 1024, 1024
MOVES = 200
TARGET_MS = 30
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]

# The page asks for a frame as it takes an answer in, so a later request for one runs after its own.
STOPWATCH = """() => {
    const [caption, send, asked] = [document.querySelector(".caption"), fetch, []];
    let moved = 0;
    for (const type of ["pointerrawupdate", "pointermove"]) {
        addEventListener(type, (event) => { moved = event.timeStamp; }, true);
    }
    window.fetch = (...request) => asked.push(moved) && send(...request);
    window.redraws = [];
    new MutationObserver(() => {
        const began = asked.shift();
        if (caption.querySelector(".problem")) return;
        requestAnimationFrame(() => setTimeout(() => redraws.push(performance.now() - began)));
    }).observe(caption, { childList: true });
}"""
GOAL = """() => {
    const canvas = document.querySelector(".surface canvas:last-child");
    const { width, height } = canvas;
    const copy = new OffscreenCanvas(width, height).getContext("2d");
    copy.drawImage(canvas, 0, 0);
    const colour = getComputedStyle(canvas).getPropertyValue("--goal");
    const wanted = Number.parseInt(`ff${colour.match(/\\w\\w/g).reverse().join("")}`, 16);
    const pixels = new Uint32Array(copy.getImageData(0, 0, width, height).data.buffer);
    const [top, bottom] = [pixels.indexOf(wanted), pixels.lastIndexOf(wanted)];
    return [top % width, (top + bottom) / 2 / width];
}"""


def run(data):
    if (chromium := shutil.which("chromium")) is None:
        print("left out: there is no chromium on the PATH", file=sys.stderr)
        return
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        for name, costs in terrains(data):
            with page_on(browser, costs) as page:
                early = statistics.median(drag(page))
            with page_on(browser, costs) as page:
                page.wait_for_timeout(3000)
                times = drag(page)
            slow = statistics.quantiles(times, n=10)[-1]
            detail = f"nine in ten within {slow:.0f} ms; {early:.0f} ms if it begins at once"
            yield Row(name, statistics.median(times), "ms", at_most=TARGET_MS, detail=detail)


def terrains(data):
    files = [maps.find(data, f"{name}.map") for name in ("Berlin_0_1024", "TheFrozenSea")]
    found = {file.stem: np.isinf(lw.load(file)[:]) for file in files if file}
    found["Generated rooms"] = maps.generated("generated rooms", SHAPE).walls
    for name, walls in found.items():
        yield name, np.where(walls, np.inf, 1)
        yield f"{name}, mixed terrain", maps.mixed_terrain(walls)


@contextmanager
def page_on(browser, costs):
    with tempfile.TemporaryDirectory() as folder:
        lw.Grid(costs=costs, diagonal=True).save(file := Path(folder, "map.lw"))
        command = [sys.executable, "-m", "leastway", "play", file, "--no-browser", "--port", "0"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, text=True, **pipes) as server:
            try:
                page = browser.new_page(viewport={"width": 1366, "height": 768})
                page.goto(server.stdout.readline())
                page.wait_for_selector(".caption .figure")
                yield page
                page.close()
            finally:
                server.terminate()


def drag(page):
    """The time of each redraw that shows a path, in one drag along an arc far from the start."""
    box = page.locator(".surface").first.bounding_box()
    corner, size = np.array([[box["x"], box["y"]], [box["width"], box["height"]]])
    angles = np.linspace(-np.pi / 4, 3 * np.pi / 4, MOVES)
    arc = corner + size / 2 + 0.42 * size[1] * np.stack([np.cos(angles), np.sin(angles)], axis=1)
    page.wait_for_timeout(300)
    page.mouse.move(*(corner + page.evaluate(GOAL)).tolist())
    page.mouse.down()
    page.evaluate(STOPWATCH)
    # A move returns with the next frame, and a real mouse does not keep time with the screen.
    for point, pause in zip(arc.tolist(), np.random.default_rng(0).random(MOVES) / 60, strict=True):
        time.sleep(pause)
        page.mouse.move(*point)
    return page.evaluate("redraws")
