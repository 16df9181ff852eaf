import asyncio
import gc
import socket
from urllib.parse import urlsplit

import numpy as np
import pytest
from starlette.requests import Request

from dashboard import launcher
from dashboard.runtime import owner, server, visitor
from dashboard.widgets import uploads
from facecore import InputError

LOCAL = {"Host": "localhost:8501", "Origin": "http://localhost:8501"}


@pytest.mark.parametrize("host", ["localhost:8501", "127.0.0.1:8501", "[::1]:8501", "localhost"])
def test_a_local_browser_looks_local(host):
    assert owner.looks_local({"Host": host, "Origin": f"http://{host}"}, None)


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "class.example:8501", "Origin": "http://class.example:8501"},
        {"Host": "localhost.example", "Origin": "http://localhost.example"},
        LOCAL | {"Origin": "https://tunnel.example"},
        LOCAL | {"X-Forwarded-For": "203.0.113.5"},
        LOCAL | {"Forwarded": "for=203.0.113.5"},
        LOCAL | {"X-Real-IP": "203.0.113.5"},
        {"Host": "127.0.0.1:8501"},
        {},
    ],
)
def test_anyone_else_is_not(headers):
    assert not owner.looks_local(headers, None)


def test_the_secret_is_private_and_outlasts_a_restart(tmp_path):
    first, second = (owner.Owner(tmp_path / "new" / "secret") for _ in range(2))
    assert first.address(1) == second.address(1) != first.single_use_address(1)
    assert (tmp_path / "new" / "secret").stat().st_mode & 0o077 == 0
    assert not first.is_proved_by({})


def test_a_secret_that_others_could_read_is_replaced(tmp_path):
    first = owner.Owner(file := tmp_path / "secret")
    file.chmod(0o644)
    assert owner.Owner(file).address(1) != first.address(1)
    assert file.stat().st_mode & 0o077 == 0


def sent_on_to(own, port):
    query, host = urlsplit(own.address(port)).query.encode(), f"127.0.0.1:{port}".encode()
    scope = {"type": "http", "path": "/owner", "query_string": query, "headers": [(b"host", host)]}
    return asyncio.run(own.route.endpoint(Request(scope))).headers["location"]


def test_the_secret_is_not_sent_to_another_program_on_localhost(tmp_path):
    own = owner.Owner(tmp_path / "secret")
    try:
        other = socket.create_server(("::1", 0), family=socket.AF_INET6)
    except OSError:
        pytest.skip("no IPv6 here, so localhost has one meaning")
    with other:
        own.claim_localhost(port := other.getsockname()[1])
        assert sent_on_to(own, port) == "/"
    own.claim_localhost(port)
    assert sent_on_to(own, port).startswith(f"http://localhost:{port}/owner")
    with pytest.raises(OSError):
        socket.create_server(("::1", port), family=socket.AF_INET6)


def test_a_refused_upload_gives_back_its_share(monkeypatch):
    def refuse(files):
        raise InputError("No.")

    own = visitor.Visitor(server.SHARED)
    monkeypatch.setattr(uploads, "visitor", lambda: own)
    before = own.brought
    with pytest.raises(InputError):
        uploads._hand_over([("a", bytes(1000))], "set", refuse)
    assert own.brought == before


def test_uploads_are_bounded_for_each_and_for_all_and_freed(monkeypatch):
    monkeypatch.setattr(visitor, "_everyone", type(visitor._everyone)())
    limits = server.SHARED._replace(visitor_uploads=1000, all_uploads=1500)
    first, second = visitor.Visitor(limits), visitor.Visitor(limits)
    visitor._everyone.update([first, second])
    with pytest.raises(InputError, match="left for you"):
        first.check_room(1001)
    first.uploads["set"] = {"a": np.zeros(800, "u1").tobytes()}
    assert second.room() < 700
    del first
    gc.collect()
    assert second.room() > 900


def test_visitors_caches_are_bounded_together(monkeypatch):
    monkeypatch.setattr(visitor, "_everyone", type(visitor._everyone)())
    small, large = visitor.Visitor(server.SHARED), visitor.Visitor(server.SHARED)
    visitor._everyone.update([small, large])
    small.work.get("key", lambda: np.zeros(10_000, "u1"))
    large.work.get("key", lambda: np.zeros(90_000, "u1"))
    visitor.trim_caches(95_000)
    assert "key" in small.work and "key" not in large.work


def test_the_launcher_explains_a_set_that_needs_an_answer(data):
    with pytest.raises(SystemExit, match="--images-per-person"):
        launcher.main(["--data", str(data / "yale_cropped")])


def test_the_listening_socket_sends_without_delay():
    with socket.create_server(("127.0.0.1", 0)) as listening:
        assert not listening.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
        server.send_without_delay(listening.getsockname()[1])
        assert listening.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
