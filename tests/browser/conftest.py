import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import QUIET, App, serving
from tests.conftest import missing


@pytest.fixture(scope="session")
def chromium_path():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        missing("no Chromium on PATH")
    return path


@pytest.fixture(scope="session")
def chromium(chromium_path):
    camera = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path, args=QUIET + camera)


@pytest.fixture
def browser(chromium):
    yield chromium
    for context in chromium.contexts:
        context.close()


@pytest.fixture(scope="session")
def hosted(chromium):
    """A server that stores nothing, as on a host."""
    with serving("--host", "127.0.0.1") as server:
        yield server


@pytest.fixture
def app(browser, hosted):
    return App(browser, hosted.url)
