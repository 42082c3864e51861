"""Who is answered at all. Every request passes here before any route or file."""

import ipaddress
import re
import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wargym.envs.core.language import say

UPLOAD_LIMIT = 8 << 20  # for any one file. Every reply tells it to the page
BACKUP_LIMIT = 256 << 20  # for all of them in one

_HOST = re.compile(r"(?:\[(?P<v6>[0-9a-f:]+)\]|(?P<name>[a-z0-9.-]+))(?::\d{1,5})?")
_COOKIE_SECONDS = 365 * 24 * 3600
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none';"
        " form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
    "Upload-Limit": str(UPLOAD_LIMIT),
    "Backup-Limit": str(BACKUP_LIMIT),
}


class Guards:
    """Without a `token`, only loopback addresses are served. With one, any address is, but only with it."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self.app, self.token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        request = Request(scope, receive)
        if (answer := self._turn_away(request)) is not None:
            return await answer(scope, receive, send_with_headers)
        limit = BACKUP_LIMIT if scope["path"] == "/api/backup" else UPLOAD_LIMIT
        is_form = request.headers.get("content-type") == "application/json"  # which holds files as base64
        if (body := await _limited_body(request, limit * 3 // 2 if is_form else limit)) is None:
            error = say("That file is larger than the limit of {size} MB.", size=limit >> 20)
            return await JSONResponse({"error": error}, 413)(scope, receive, send_with_headers)
        unread = [{"type": "http.request", "body": body}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        return await self.app(scope, receive_again, send_with_headers)

    def _turn_away(self, request: Request) -> Response | None:
        host = request.headers.get("host", "").lower()
        if not self._is_own(host):
            return PlainTextResponse(say("Open wargym at the address that it printed."), 403)
        if _is_from_another_site(request, host):
            return PlainTextResponse(say("Other sites may not use wargym."), 403)
        if self.token is None:
            return None
        cookie = f"wargym-{request.scope['server'][1]}"  # browsers share cookies between the ports of a host
        if self._is_token(request.query_params.get("token", "")):
            welcome = RedirectResponse("/", 303)
            welcome.set_cookie(cookie, self.token, _COOKIE_SECONDS, httponly=True, samesite="lax")
            return welcome
        if self._is_token(request.cookies.get(cookie, "")):
            return None
        return PlainTextResponse(say("Scan the QR code that wargym printed."), 403)

    def _is_own(self, host: str) -> bool:
        """Any name but localhost is refused, since another site can point its own name at this machine."""
        if (parts := _HOST.fullmatch(host)) is None:
            return False
        try:
            address = ipaddress.ip_address(parts["v6"] or parts["name"])
        except ValueError:
            return parts["name"] == "localhost"
        return address.is_loopback or self.token is not None

    def _is_token(self, offered: str) -> bool:
        return secrets.compare_digest(offered.encode(errors="replace"), str(self.token).encode())


def _is_from_another_site(request: Request, host: str) -> bool:
    """A link from elsewhere may open the front page, and nothing else."""
    if request.headers.get("origin", f"http://{host}").lower() != f"http://{host}":
        return True
    opens_page = request.method == "GET" and request.scope["path"] == "/"
    return request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none") and not opens_page


async def _limited_body(request: Request, limit: int) -> bytes | None:
    if int(request.headers.get("content-length", 0)) > limit:
        return None
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            return None
    return bytes(body)
