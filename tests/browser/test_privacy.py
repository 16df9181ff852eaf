"""What reaches other hosts and other people, and what stays when a visitor has left."""

import shutil
import sys
import time
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from facecore import Gallery
from facecore.identification.gallery_file import Photo
from tests.browser.driver import App, free_port, running, serving
from tests.browser.test_gallery_edits import restore
from tests.browser.test_own_faces import photo
from tests.conftest import ROOT, missing

GALLERY = "/identify?identify.task=Gallery"

# The least that Streamlit needs. It adds no header that would give the proxy away.
NGINX = """
daemon off; master_process off; pid nginx.pid; events {}
http {
  access_log off;
  client_body_temp_path t; proxy_temp_path t; fastcgi_temp_path t; uwsgi_temp_path t;
  scgi_temp_path t;
  server {
    listen 127.0.0.1:PORT;
    location / {
      proxy_pass TARGET;
      proxy_http_version 1.1;
      proxy_buffering off;
      proxy_set_header Upgrade $http_upgrade;
      proxy_set_header Connection "upgrade";
    }
  }
}
"""

# `streamlit run`, beside a thread that reports how many of a visitor's things are still in memory.
COUNTING = """
import pathlib, sys, threading, time, weakref
from streamlit.runtime.uploaded_file_manager import UploadedFile
from streamlit.web import cli
from dashboard.runtime.visitor import Visitor
from facecore.identification.gallery_file import Photo

file, alive = pathlib.Path(sys.argv.pop()), weakref.WeakValueDictionary()

def track(kind, wanted=lambda thing: True):
    def init(self, *args, original=kind.__init__, **more):
        original(self, *args, **more)
        if wanted(self):
            alive[id(self)] = self
    kind.__init__ = init

def report():
    while True:
        kinds = sorted({type(thing).__name__ for thing in list(alive.values())})
        file.write_text(f"alive: {kinds}")
        time.sleep(0.2)

track(Visitor), track(UploadedFile), track(Photo, lambda photo: photo.name == "Ada")
threading.Thread(target=report, daemon=True).start()
cli.main(sys.argv[1:])
"""


@contextmanager
def behind_nginx(url, folder):
    nginx = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if not nginx:
        missing("no nginx on PATH")
    port, config = free_port(), folder / "nginx.conf"
    config.write_text(NGINX.replace("PORT", str(port)).replace("TARGET", url))
    with running([nginx, "-p", folder, "-c", config, "-e", "stderr"], port):
        yield f"http://127.0.0.1:{port}"


def gallery_without_a_browser(url, **options):
    """All that the server sends for the Gallery tab, to a client that chooses its own headers."""
    request, received = BackMsg(), b""
    request.rerun_script.page_name, request.rerun_script.query_string = GALLERY[1:].split("?")
    address = url.replace("http", "ws") + "/_stcore/stream"
    with connect(address, subprotocols=["streamlit"], proxy=None, max_size=None, **options) as link:
        link.send(request.SerializeToString())
        for message in link:
            received += message
            if ForwardMsg.FromString(message).WhichOneof("type") == "script_finished":
                return received
    return received


@pytest.fixture(scope="module")
def owned(tmp_path_factory, orl):
    folder = tmp_path_factory.mktemp("gallery")
    Gallery([Photo("Ada Saved", orl.images[370])]).save(folder / "gallery.zip")
    with serving("--gallery", folder) as server:
        yield server


def test_only_a_browser_that_has_shown_the_secret_sees_the_saved_gallery(browser, owned):
    app = App(browser, owned.url.replace("127.0.0.1", "localhost"))
    assert app.page.goto(owned.owner_url[:-1]).status == 403
    expect(app.open(GALLERY).main).to_contain_text("To reach your saved gallery")
    expect(app.main).not_to_contain_text("Ada Saved")
    app.sign_in(owned)
    assert "secret" not in app.page.url
    expect(app.open(GALLERY).main).to_contain_text("Ada Saved")


def test_a_reverse_proxy_sees_no_saved_gallery(browser, owned, tmp_path):
    with behind_nginx(owned.url, tmp_path) as url:
        page = App(browser, url).open(GALLERY).main
        expect(page).to_contain_text("not stored")
        expect(page).not_to_contain_text("Ada Saved")
        for origin in (None, owned.url):
            received = gallery_without_a_browser(url, origin=origin)
            assert b"not stored" in received and b"Ada Saved" not in received


def test_no_page_asks_another_host_for_anything(app):
    hosts = set()

    def note(route):
        hosts.add(urlsplit(route.request.url).hostname)
        route.abort()

    app.page.context.route(lambda url: not url.startswith(app.url), note)
    app.open("/?people.count=4&experiment.view=Confusion")
    for name in ("Compare", "Sweep", "Inside", "Identify", "Data"):
        app.go(name)
    # A browser without a window does not fetch the icon, so ask where it is.
    icons = app.page.locator("link[rel*=icon]").evaluate_all("all => all.map(link => link.href)")
    assert icons and all(icon.startswith((app.url, "data:")) for icon in icons)
    assert hosts == set()


def test_the_first_visitor_s_photos_are_freed_on_a_quiet_server(browser, orl, tmp_path):
    port, report = free_port(), tmp_path / "report"
    options = {"address": "127.0.0.1", "port": port, "headless": True, "disconnectedSessionTTL": 3}
    flags = [f"--server.{name}={value}" for name, value in options.items()]
    command = [sys.executable, "-c", COUNTING, "run", "dashboard/app.py", *flags, report]

    def comes_to(text):
        deadline = time.monotonic() + 20
        while (found := report.read_text()) != text and time.monotonic() < deadline:
            time.sleep(0.1)
        assert found == text

    with running(command, port, cwd=ROOT):
        app = restore(App(browser, f"http://127.0.0.1:{port}").open(GALLERY), orl, Ada=[370, 371])
        app.click("Delete").click("Erase gallery").click("Keep it").tab("Enrol").upload(
            "Upload photos", photo(orl.images[372])
        )
        comes_to("alive: ['Photo', 'Visitor']")
        app.page.close()
        comes_to("alive: []")
