"""A Face Lab server on loopback, and a page object that uses it as a person would."""

import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from typing import NamedTuple

from playwright.sync_api import expect

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
QUIET += ["--disable-gpu", "--force-prefers-reduced-motion"]  # drawing takes less of the processor
IDLE = '[data-testid="stApp"][data-test-script-state="notRunning"]'
STATE = tempfile.TemporaryDirectory()  # for the owner's secret

expect.set_options(timeout=30_000)


class Server(NamedTuple):
    """`owner_url` is the address that the server printed, with the owner's secret if it has one."""

    url: str
    process: subprocess.Popen
    owner_url: str


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running(arguments, port, **options):
    """A process, from when it listens on the port."""
    process = subprocess.Popen(arguments, **options)
    try:
        for _ in range(900):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0 or process.poll() is not None:
                    break
            time.sleep(0.1)
        yield process
    finally:
        process.kill()
        process.wait()


@contextmanager
def serving(*options, command=None, cwd=None, env=None):
    port = free_port()
    command = command or [sys.executable, "-c", "from dashboard.launcher import main; main()"]
    arguments = [*command, "--no-browser", "--port", str(port), *map(str, options)]
    env = os.environ | {"XDG_STATE_HOME": STATE.name} | (env or {})
    with running(arguments, port, stdout=subprocess.PIPE, text=True, cwd=cwd, env=env) as process:
        printed = next(line for line in process.stdout if line.startswith("Face Lab is at"))
        yield Server(f"http://127.0.0.1:{port}", process, printed.split()[-1])


class App:
    def __init__(self, browser, url, **context):
        options = {"viewport": {"width": 1400, "height": 1000}} | context
        self.url, self.page = url, browser.new_context(**options).new_page()
        self.page.set_default_timeout(30_000)
        self.main = self.page.get_by_test_id("stMain")

    def sign_in(self, server):
        """Become the owner, as by opening the address that `facelab` prints."""
        self.page.goto(server.owner_url, wait_until="commit")
        return self

    def open(self, path="/"):
        self.page.goto(self.url + path)
        self.page.locator("h1, [data-testid=stAlert]").first.wait_for()
        return self.settle()

    def settle(self):
        """Wait until the app has been idle for a moment. It must not show an exception."""
        quiet = 0
        while quiet < 4:
            self.page.wait_for_timeout(80)
            quiet = quiet + 1 if self.page.locator(IDLE).count() else 0
            self.page.locator(IDLE).wait_for(timeout=180_000)
        assert not self.page.get_by_test_id("stException").count()
        return self

    def widget(self, kind, label):
        named = self.page.get_by_test_id("stWidgetLabel").get_by_text(label, exact=True)
        return self.page.get_by_test_id(kind).filter(has=named).locator("visible=true").last

    def go(self, name):
        self.page.get_by_test_id("stTopNavLink").filter(has_text=name).first.click()
        return self.settle()

    def unfold(self, label):
        self.page.locator("summary").filter(has_text=label).first.click()
        self.page.wait_for_timeout(500)  # it slides open
        return self.settle()

    def choose(self, label, option, kind="stSelectbox"):
        box = self.widget(kind, label).locator("input")
        offered = self.page.get_by_role("option", name=option, exact=True)
        for _ in range(5):  # a list closes when a fold that is still opening scrolls the page
            box.click()
            box.fill(option)
            self.page.wait_for_timeout(300)
            if offered.is_visible():
                break
            box.blur()
        offered.click()
        self.page.keyboard.press("Escape")
        return self.settle()

    def slide(self, label, steps):
        thumb = self.widget("stSlider", label).get_by_role("slider")
        thumb.focus()
        for _ in range(abs(steps)):
            self.page.keyboard.press("ArrowRight" if steps > 0 else "ArrowLeft")
        self.page.wait_for_timeout(300)
        return self.settle()

    def type(self, label, text):
        box = self.page.get_by_role("textbox", name=label, exact=True)
        box.fill(text)
        box.press("Enter")
        return self.settle()

    def toggle(self, label):
        self.page.get_by_test_id("stWidgetLabel").get_by_text(label, exact=True).click()
        return self.settle()

    def button(self, label):
        name = re.compile(rf"(^|\s){re.escape(label)}$")
        return self.page.get_by_role("button", name=name).locator("visible=true").first

    def click(self, label):
        self.button(label).click()
        return self.settle()

    def run_if_asked(self):
        """The page's own work, and not the tuning that a sweep offers besides."""
        asking = self.page.locator('[class*="st-key-run-"]:not(.st-key-run-tuning)')
        return self.click("Run") if asking.get_by_text("Run", exact=True).count() else self

    def tab(self, label):
        self.page.get_by_role("tab", name=label).click()
        return self.settle()

    def upload(self, label, files):
        self.widget("stFileUploader", label).locator("input[type=file]").set_input_files(files)
        self.page.wait_for_timeout(500)
        return self.settle()

    def download(self, label):
        with self.page.expect_download() as started:
            self.button(label).click()
        return started.value.path().read_bytes()

    def metric(self, label):
        named = self.page.get_by_test_id("stMetricLabel").get_by_text(label, exact=True)
        return (
            self.page.get_by_test_id("stMetric").filter(has=named).get_by_test_id("stMetricValue")
        )

    def traces(self, index=0):
        """The data that a chart has drawn."""
        chart = self.page.locator(".js-plotly-plot").nth(index)
        chart.locator(".main-svg").first.wait_for()
        script = "c => c._fullData.map(t => ({name: t.name, x: [...t.x], y: [...t.y]}))"
        return chart.evaluate(script)

    def click_point(self, selector, index=0):
        point = self.page.locator(selector).nth(index)
        point.scroll_into_view_if_needed()
        box = point.bounding_box()
        self.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)
        self.page.wait_for_timeout(200)
        self.page.mouse.down()
        self.page.mouse.up()
        return self.settle()
