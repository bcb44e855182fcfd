"""Does on a page what a person does, and sees what one sees."""

import io
import re

import numpy as np
from PIL import Image, ImageColor
from playwright.sync_api import expect

from play.asking import path_of_program

PATIENCE_MS = 30_000
expect.set_options(timeout=PATIENCE_MS)
NEXT_FRAME = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


class User:
    """`shape` is that of the grid of squares on show, by which its cells are found."""

    shape = 10, 16

    def __init__(self, context, address):
        self.page, self.errors, self.fetched = context.new_page(), [], []
        self.page.set_default_timeout(PATIENCE_MS)
        self.page.on("pageerror", lambda error: self.errors.append(error.stack))
        self.page.on("request", lambda request: self.fetched.append(request.url))
        self.page.goto(address)
        self.page.wait_for_selector(".caption strong")
        self.wait()

    def wait(self):
        self.page.evaluate(NEXT_FRAME)
        self.page.wait_for_selector("#panes:not([aria-busy=true])")
        self.page.evaluate(NEXT_FRAME)

    def click(self, selector):
        self.page.click(selector)
        self.wait()

    def choose(self, name, value):
        self.click(f"[name={name}][value='{value}']")

    def select(self, selector, value):
        self.page.select_option(selector, value)
        self.wait()

    def fill(self, selector, value):
        self.page.fill(selector, str(value))
        self.wait()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        self.wait()

    def paste(self, text, shape=None):
        self.page.click("#paste")
        self.page.fill("#pasted", text)
        self.click("#use-pasted")
        self.shape = shape or self.shape

    def middle(self):
        box = self.page.locator(".surface").first.bounding_box()
        size = np.array([box["width"], box["height"]])
        return (box["x"], box["y"]) + size / 2, size

    def pixel(self, cell):
        (middle, size), extent = self.middle(), np.array(self.shape[::-1])
        scale = min(*(size - 28) / extent, 84)
        return (middle + scale * (np.array(cell[::-1]) - (extent - 1) / 2)).tolist()

    def drag_pixels(self, first, *rest, button="left"):
        self.page.mouse.move(*first)
        self.page.mouse.down(button=button)
        for pixel in rest:
            self.page.mouse.move(*pixel)
        self.page.mouse.up(button=button)
        self.wait()

    def drag(self, *cells):
        self.drag_pixels(*map(self.pixel, cells))

    def text(self, selector):
        return self.page.locator(selector).first.inner_text()

    def figures(self, pane=0):
        texts = self.page.locator(".caption").nth(pane).locator(".figure").all_inner_texts()
        return dict(re.fullmatch(r"(\D+) (\d.*)", text).groups() for text in texts)

    def cost(self, pane=0):
        return float(self.figures(pane)["cost"].replace(",", ""))

    def open_list(self):
        return [row.split("\t") for row in self.page.locator("tbody tr").all_inner_texts()]

    def where(self, colour):
        """The x and y of each pixel of the first map that has this colour of the theme."""
        style = f"getComputedStyle(document.body).getPropertyValue('--{colour}')"
        screen = np.asarray(Image.open(io.BytesIO(self.page.screenshot())).convert("RGB"))
        found = np.argwhere((screen == ImageColor.getrgb(self.page.evaluate(style))).all(axis=2))
        middle, size = self.middle()
        return found[(abs(found[:, ::-1] - middle) < size / 2).all(axis=1), ::-1]

    def shows(self, colour, pixels):
        found = self.where(colour)
        return [len(found) > 0 and abs(found - pixel).max(axis=1).min() < 2 for pixel in pixels]

    def copied_path(self):
        self.page.click("#python")
        expect(self.page.locator("#program-dialog")).to_be_visible()
        program = self.page.input_value("#program")
        self.press("Escape")
        return path_of_program(program)

    def download(self, what, folder):
        self.page.click("#download")
        with self.page.expect_download() as download:
            self.page.click(f"#download-{what}")
        download.value.save_as(file := folder / download.value.suggested_filename)
        return file
