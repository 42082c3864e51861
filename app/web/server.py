"""The app, put together, and the server that runs it."""

import mimetypes
import os
import socket
import sys
import threading
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles

from wargym.envs.core.config import wanted_by
from wargym.envs.core.errors import InputError
from wargym.envs.core.language import ENGLISH, language, say
from wargym.web import backup, documents
from wargym.web.guards import Guards
from wargym.web.jobs import Jobs
from wargym.web.section import Section
from wargym.web.speech import SECTIONS, Speech
from wargym.web.store import MissingError, StaleError, Store

LOOPBACK, EVERY_ADDRESS = "127.0.0.1", "0.0.0.0"

_HERE = Path(__file__).parent
_SWITCH_SECONDS = 0.0005  # a request waits this long for a busy thread after each kernel or query, not 5 ms


def _sections() -> dict[str, Section]:
    return {name: import_module(f"wargym.web.{name}.routes").SECTION for name in SECTIONS}


def start_background_work(app: FastAPI, *, precompile: bool) -> None:
    def work() -> None:
        sections = _sections().values()
        for task in [each.resume for each in sections] + [each.precompile for each in sections if precompile]:
            with suppress(InputError):  # the page meets the same error, and shows it
                task(app.state.store, app.state.jobs)

    threading.Thread(target=work, daemon=True).start()


def create_app(store: Store, token: str | None = None) -> FastAPI:
    mimetypes.add_type("text/javascript", ".js")  # some Windows registries say text/plain
    app = FastAPI(openapi_url=None)
    app.state.store, app.state.jobs, app.state.kinds, app.state.is_closing = store, Jobs(), {}, lambda: False
    for shared in (documents, backup):
        app.include_router(shared.router, prefix="/api")
    for name, section in _sections().items():
        app.include_router(section.router, prefix=f"/api/{name}")
        app.mount(f"/{name}", StaticFiles(directory=_HERE / name / "static"))
        app.state.kinds.update({kind.name: kind for kind in section.kinds})
    app.mount("/static", StaticFiles(directory=_HERE / "static"))
    app.get("/")(lambda: FileResponse(_HERE / "static" / "index.html"))
    for error in (InputError, MissingError, StaleError, RequestValidationError):
        app.add_exception_handler(error, _explain)
    app.add_middleware(Guards, token=token)
    app.add_middleware(Speech)
    return app


async def _explain(_request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, StaleError):
        return JSONResponse({"error": say("That had already changed. Here is the latest.")}, 409)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        cause = first["msg"].removeprefix("Value error, ") if language() == ENGLISH else wanted_by(first)
        message = f"{'.'.join(map(str, first['loc'][1:]))}: {cause}"
    else:
        message = str(error)
    status = 404 if isinstance(error, MissingError) else 422
    return JSONResponse({"error": message.encode(errors="replace").decode()[:2000]}, status)


def listen(address: str, port: int) -> socket.socket:
    try:
        return socket.create_server((address, port))
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno else error
        raise InputError(f"cannot listen on port {port}: {reason}. Choose another with --port") from None


def run(app: FastAPI, listener: socket.socket) -> None:
    """Serve until the process is interrupted."""
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each reply waits 40 ms for an ACK
    sys.setswitchinterval(_SWITCH_SECONDS)
    settings = uvicorn.Config(
        app,
        log_level="warning",
        ws="none",
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=3,
    )
    server = uvicorn.Server(settings)
    app.state.is_closing = lambda: server.should_exit
    server.run([listener])
