"""Who owns the saved gallery: whoever's browser has shown the secret that `facelab` prints."""

import errno
import re
import secrets
import socket
import sys
from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route

LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
FORWARDING = (
    "forwarded",
    "x-forwarded-",
    "x-real-ip",
    "x-original-",
    "via",
    "cf-",
    "true-client-ip",
)
COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow


class Owner:
    """The secret is kept in a file that only its account can read, so it outlasts a restart."""

    def __init__(self, file: Path) -> None:
        self._secret = _kept_secret(file)
        self._tickets: set[str] = set()
        # Cookies ignore ports, so servers with different secrets need different names.
        self._cookie = f"facelab-{sha256(self._secret.encode()).hexdigest()[:8]}"
        self.route = Route("/owner", self._sign_in)
        self.host = "127.0.0.1"  # the name to use in plain links

    def claim_localhost(self, port: int) -> None:
        """Browsers try [::1] first for `localhost`, so a program there would get the secret."""
        try:
            self._claim = socket.socket(socket.AF_INET6)
            self._claim.bind(("::1", port))
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                return
        self.host = "localhost"

    def address(self, port: int) -> str:
        """Opening this once makes a browser the owner's."""
        return f"http://127.0.0.1:{port}/owner?secret={self._secret}"

    def single_use_address(self, port: int) -> str:
        """For starting a browser, whose command line other accounts can read."""
        self._tickets.add(ticket := secrets.token_urlsafe())
        return self.address(port).replace(self._secret, ticket)

    def is_proved_by(self, cookies: Mapping[str, str]) -> bool:
        return self._is_secret(cookies.get(self._cookie, ""))

    def _is_secret(self, text: str) -> bool:
        return secrets.compare_digest(text.encode(errors="replace"), self._secret.encode())

    async def _sign_in(self, request: Request) -> Response:
        given = request.query_params.get("secret", "")
        if not (self._is_secret(given) or given in self._tickets):
            advice = "This address is not valid. Open the one that facelab printed as it started."
            return PlainTextResponse(advice, 403)
        self._tickets.discard(given)
        # A browser keeps cookies for this machine's two names apart, and links use both.
        second = request.url.replace(hostname=self.host, query=f"secret={self._secret}")
        is_first = request.url.hostname == "127.0.0.1" and self.host == "localhost"
        response = RedirectResponse(second if is_first else "/")
        response.set_cookie(
            self._cookie, self._secret, COOKIE_SECONDS, httponly=True, samesite="strict"
        )
        return response


def _kept_secret(file: Path) -> str:
    """Where the file cannot be written, the secret lasts for this run."""
    with suppress(OSError, UnicodeError):
        is_private = sys.platform == "win32" or not file.stat().st_mode & 0o077
        if is_private and re.fullmatch(r"[\w-]{43}", kept := file.read_text("ascii")):
            return kept
    secret = secrets.token_urlsafe(32)
    with suppress(OSError):
        file.parent.mkdir(0o700, parents=True, exist_ok=True)
        file.unlink(missing_ok=True)
        file.touch(0o600)
        file.write_text(secret)
    return secret


def looks_local(headers: Mapping[str, str], address: str | None) -> bool:
    """False for a request that names another host, or shows that it was passed on.

    That proves nothing alone, but it keeps another site's page from using the owner's cookie.
    """
    headers = {name.lower(): value for name, value in headers.items()}
    host = headers.get("host", "").lower()
    return (
        address is None
        and re.sub(r":\d+$", "", host) in LOOPBACK
        and headers.get("origin", "").lower() == f"http://{host}"
        and not any(name.startswith(FORWARDING) for name in headers)
    )
