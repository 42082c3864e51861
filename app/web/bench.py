"""How fast the web app answers, measured over HTTP against a server in its own process."""

import http.client
import itertools
import json
import tempfile
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import numpy as np

from wargym.agents.loading import load_agent
from wargym.web.history import Order
from wargym.web.process import serving
from wargym.web.solo.games import MODULES, host_of
from wargym.web.solo.saved_game import SavedGame
from wargym.web.store import Json, Store

OPEN_GAMES = 4

_POLL_SECONDS = 0.08  # as often as a page is told of a change
_BETWEEN_REQUESTS = 0.05


def measure(games: Sequence[str] = tuple(MODULES), seconds: float = 30.0, decisions: int = 400) -> Json:
    """`seconds` is how long requests are timed; `decisions` is the most that a player makes in a game."""
    with (
        tempfile.TemporaryDirectory() as name,
        closing(Store(Path(name))) as store,
        serving(Path(name)) as served,
    ):
        app = _App(served.url, store)
        for game in games:
            app.prepare(game)
        waits = {game: _waits(app, game, decisions) for game in games}
        return {"under_load": _under_load(app, games, seconds), "normal_bots_between_decisions": waits}


class _App:
    def __init__(self, url: str, store: Store) -> None:
        self.address, self.store = urlsplit(url).netloc, store

    def fetch(self, path: str, body: Json | None = None) -> bytes:
        with closing(http.client.HTTPConnection(self.address)) as connection:
            data = None if body is None else json.dumps(body)
            connection.request("POST" if data else "GET", path, data, {"Content-Type": "application/json"})
            response = connection.getresponse()
            if response.status != 200:
                raise RuntimeError(f"{path} answered {response.status}: {response.read()!r}")
            return response.read()

    def ask(self, path: str, body: Json | None = None) -> Any:
        return json.loads(self.fetch(f"/api{path}", body))

    def finish(self, job: Json) -> None:
        while not job["done"]:
            time.sleep(_POLL_SECONDS)
            job = self.ask(f"/jobs/{job['id']}")
        if job["error"]:
            raise RuntimeError(job["error"])

    def prepare(self, game: str) -> None:
        self.finish(self.ask(f"/solo/rules/{game}", {}))


class _Player:
    """Has one seat of a game with as many as it allows, and does there what `scripted` would."""

    def __init__(self, app: _App, game: str, level: str, deal: int = 0) -> None:
        host = host_of(game)
        seats = [{"player": "person" if seat == host.own_seat else level} for seat in range(host.seats[-1])]
        self.app, self.habit = app, load_agent(game, "scripted")
        self.id = app.ask("/solo/games", {"game": game, "seats": seats, "deal": deal, "bot_seed": deal})["id"]
        self.path = f"/solo/games/{self.id}"
        self.view = app.ask(self.path)

    def wait(self, stop: threading.Event | None = None) -> None:
        while self.view["job"] and not (stop and stop.is_set()):
            self.app.finish(self.view["job"])
            self.view = self.app.ask(f"{self.path}?since={self.view['moment']}")

    def next_move(self) -> Json:
        table = SavedGame.open(self.app.store, self.id).table()
        order = Order.of(table.offers()[int(self.habit.act(table)[0])])
        return {"revision": self.view["revision"], "since": self.view["moment"], "order": order.model_dump()}

    def play(self, move: Json) -> None:
        self.view = self.app.ask(f"{self.path}/moves", move)


def _waits(app: _App, game: str, decisions: int) -> Json:
    """From sending a move to being asked for the next, in one game."""
    player, waits = _Player(app, game, "normal"), [0.0]
    player.wait()
    while player.view["prompt"] and len(waits) <= decisions:
        move, began = player.next_move(), time.perf_counter()
        player.play(move)
        player.wait()
        if player.view["prompt"]:
            waits.append(time.perf_counter() - began)
    return {"decisions": len(waits) - 1, "longest_seconds": max(waits)}


def _under_load(app: _App, games: Sequence[str], seconds: float) -> Json:
    """Times what a fifth player asks for, while `champion` thinks in four other games."""
    idle, stop, thinking = _Player(app, games[0], "normal"), threading.Event(), [False] * OPEN_GAMES
    idle.wait()
    touch = {"revision": idle.view["revision"], "path": [[12, 12]]}
    requests = [("/api/documents", None), ("/static/board.js", None), (f"/api{idle.path}", None)]

    def keep_playing(number: int) -> None:
        deals = itertools.count()
        while not stop.is_set():
            player = _Player(app, games[number % len(games)], "champion", next(deals))
            while not player.view["verdicts"] and not stop.is_set():
                thinking[number] = bool(player.view["job"])
                player.wait(stop) if thinking[number] else player.play(player.next_move())

    times, busy, deadline = [], [], time.monotonic() + seconds
    with ThreadPoolExecutor(OPEN_GAMES) as pool:
        playing = [pool.submit(keep_playing, number) for number in range(OPEN_GAMES)]
        try:
            for path, body in itertools.cycle([*requests, (f"/api{idle.path}/touch", touch)]):
                time.sleep(_BETWEEN_REQUESTS)
                began = time.perf_counter()
                app.fetch(path, body)
                times.append(1000 * (time.perf_counter() - began))
                busy.append(sum(thinking))
                if time.monotonic() > deadline:
                    break
        finally:
            stop.set()
    for game in playing:
        game.result()
    return {
        "open_games": OPEN_GAMES,
        "mean_games_thinking": float(np.mean(busy)),
        "requests": len(times),
        "median_ms": float(np.median(times)),
        "p95_ms": float(np.percentile(times, 95)),
    }
