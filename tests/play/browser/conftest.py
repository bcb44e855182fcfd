import shutil

import pytest
from playwright.sync_api import sync_playwright

from play.asking import serving
from play.browser.user import User

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


# Not for the session: Playwright holds an event loop, beside which Dask's tests could not run.
@pytest.fixture(scope="module")
def browser():
    program = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    if program is None:
        pytest.skip("there is no Chromium on the PATH to drive the page; install chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens an address in a new window of a laptop's size. No script there may fail."""
    users = []

    def visit(address, **options):
        usual = {"viewport": {"width": 1280, "height": 640}, "reduced_motion": "reduce"}
        users.append(User(browser.new_context(**usual | options), address))
        return users[-1]

    yield visit
    for user in users:
        user.page.context.close()
        assert user.errors == []


@pytest.fixture(scope="module")
def address(browser):
    with serving() as address:
        yield address


@pytest.fixture
def user(visit, address):
    return visit(address)
