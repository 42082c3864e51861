"""`wargym serve`."""

import signal
import sys
import tempfile
import threading
import webbrowser
from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated

import typer

from wargym.cli.output import err, out
from wargym.envs.core.errors import InputError

DEFAULT_PORT = 8765


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = DEFAULT_PORT,
    data: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where games are kept. Default: your data folder.")
    ] = None,
    lan: Annotated[bool, typer.Option("--lan", help="Let in the phones that scan the QR code.")] = False,
    browser: Annotated[bool, typer.Option(help="Open the browser, if run from a terminal.")] = True,
    bots: Annotated[
        list[str] | None,
        typer.Option("--bot", metavar="NAME=PATH", help="Offer a run or a bot file as a level. Repeatable."),
    ] = None,
    precompile: Annotated[bool, typer.Option(help="Compile the games in the background.")] = True,
) -> None:
    """Play in the browser: solo, the Horde at a real table, and the captain's desk."""
    from wargym.web import server
    from wargym.web.lan import token_in
    from wargym.web.levels import add_named_bot
    from wargym.web.store import Store

    folder = data.expanduser() if data else _usual_folder()
    address = server.EVERY_ADDRESS if lan else server.LOOPBACK
    named = [_named_path(text) for text in bots or ()]
    # Each way of asking it to stop then closes the database, which leaves all of it in the one file.
    for name in {"SIGTERM", "SIGHUP"} & set(dir(signal)):
        if signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    with (
        suppress(KeyboardInterrupt),
        closing(Store(folder)) as store,
        server.listen(address, port) as listener,
    ):
        for name, path in named:
            add_named_bot(store, name, path)
        token = token_in(folder) if lan else None
        app = server.create_app(store, token)
        ending = f":{listener.getsockname()[1]}/" + (f"?token={token}" if token else "")
        url = f"http://{server.LOOPBACK}{ending}"
        out.print(f"wargym is at {url}\nGames are kept in {folder}. Ctrl-C stops the server.", soft_wrap=True)
        if lan:
            _invite_phones(ending)
        if browser and sys.stdout.isatty():
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        server.start_background_work(app, precompile=precompile)
        server.run(app, listener)


def _named_path(text: str) -> tuple[str, Path]:
    from wargym.envs.core.config import expanded
    from wargym.envs.core.names import on_one_line

    name, _, path = text.partition("=")
    if not path or not 0 < len(name := on_one_line(name)) <= 80:
        raise InputError(f"--bot {text}: give a short name and a run or a bot file, as in mine=runs/racer")
    return name, expanded(path)


def _usual_folder() -> Path:
    from platformdirs import user_data_path

    with suppress(OSError, RuntimeError):
        (folder := user_data_path("wargym", appauthor=False)).mkdir(0o700, parents=True, exist_ok=True)
        return folder
    err.print("warning: you have no data folder, so games go in a temporary one. Give --data to keep them.")
    return Path(tempfile.mkdtemp(prefix="wargym-games-"))


def _invite_phones(ending: str) -> None:
    import segno

    from wargym.web.lan import addresses

    urls = [f"http://{address}{ending}" for address in addresses()]
    if not urls:
        out.print("This machine is on no network, so no phone can reach it.")
        return
    out.print("On a phone on the same network, scan this. Whoever has it can see and change every game.")
    segno.make(urls[0]).terminal(compact=sys.stdout.encoding.lower() == "utf-8", border=2)
    out.print("\n".join(urls), soft_wrap=True)
