"""The levels that the page offers: the shipped agents, and the users' own bots, which the store keeps."""

import hashlib
import json
from base64 import b64decode, b64encode
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from pydantic import Field
from safetensors import SafetensorError, safe_open

from wargym.agents.array_file import SIZE_LIMIT
from wargym.agents.bot_file import BotCard, read_bot
from wargym.agents.loading import RUN_BOT, load_agent
from wargym.envs.core.agent import Agent
from wargym.envs.core.errors import InputError
from wargym.envs.core.files import read_bytes
from wargym.envs.core.language import language, say, speaking
from wargym.envs.core.names import on_one_line
from wargym.envs.registry import REGISTRY, get_game
from wargym.web.section import Contents, Form, Kind
from wargym.web.store import Json, MissingError, Store

LEVELS = ("easy", "normal", "hard", "champion")
STAND_IN = "normal"  # plays for a bot that has been deleted, or that an imported game does not bring

_PREFIX = "bot-"

OwnBot = Annotated[str, Field(pattern=rf"^{_PREFIX}[0-9a-f]{{16}}$")]
"""The key of a user's bot, which is the id of its document."""


class _File(Form):
    """A bot's one step. Its body holds only what a list of bots needs."""

    base64: str


def is_own_bot(level: str) -> bool:
    return level.startswith(_PREFIX)


def own_bots(store: Store, game: str, seat: int | None = None) -> dict[str, str]:
    """The name of each bot for a game, or for one of its seats."""
    bots = [bot for bot in store.all(KIND.name) if bot.body["game"] == game]
    return {
        bot.id: bot.title
        for bot in bots
        if seat is None or not bot.body["side"] or seat in get_game(game).seats_of(bot.body["side"])
    }


def load_level(
    store: Store, game: str, level: str, seconds: float | None = None, seat: int | None = None
) -> Agent:
    if is_own_bot(level) and level in own_bots(store, game, seat):
        return _own_agent(store, level, store.get(level).updated)
    return load_agent(game, STAND_IN if is_own_bot(level) else level, seconds=seconds)


def level_name(store: Store, level: str) -> str:
    if not is_own_bot(level):
        with speaking(language(), "wargym.web"):  # a game may have a "Normal" of its own
            return say(level.capitalize())
    try:
        return store.get(level, KIND.name).title
    except MissingError:
        return say("Normal, for a bot that is not here")


def add_bot(store: Store, name: str, data: bytes, game: str | None = None, source: str = "") -> str:
    """Check a bot file, keep it, and return its key."""
    return store.create(
        KIND.name, on_one_line(name)[:80], *_contents(data, source or name, game), id=KIND.new_id()
    ).id


def add_named_bot(store: Store, name: str, path: Path) -> None:
    """From a run or a bot file. It takes the place of one that was given this name before."""
    path = path / RUN_BOT if path.is_dir() else path
    contents = _contents(read_bytes(path, SIZE_LIMIT), str(path), None)
    id = _PREFIX + hashlib.sha256(f"{contents[0]['game']} {name}".encode()).hexdigest()[:16]
    store.create(KIND.name, name, *contents, id=id)


def bot_file(store: Store, id: str) -> bytes:
    return b64decode(store.read(id, KIND.name)[1][0]["base64"])


@lru_cache(maxsize=8)
def _own_agent(store: Store, id: str, _updated: float) -> Agent:
    return _read(bot_file(store, id), store.get(id).title, None)[1]


def _contents(data: bytes, name: str, game: str | None) -> Contents:
    card = _read(data, name, game)[0]
    body = card.model_dump(include={"game", "side", "steps", "minutes"})
    return body, [{"base64": b64encode(data).decode()}]


def _read(data: bytes, name: str, wanted: str | None) -> tuple[BotCard, Agent]:
    with TemporaryDirectory() as folder:  # safetensors reads a header only from a file
        (path := Path(folder, RUN_BOT)).write_bytes(data)
        if (made_for := _game_of(path)) is None:
            raise InputError(say("{name}: damaged, or not a bot file.", name=name))
        if made_for not in ([wanted] if wanted else REGISTRY):
            raise InputError(say("{name}: this bot plays another game, {game}.", name=name, game=made_for))
        try:
            card = read_bot(path, game := get_game(made_for)).card
            game.seats_of(card.side)
            if not card.observation:
                return card, load_agent(game, path)
        except InputError as error:
            raise InputError(str(error).replace(str(path), name)) from None
    raise InputError(say("{name}: this bot needs its author's code, which is not run.", name=name))


def _game_of(path: Path) -> str | None:
    with suppress(SafetensorError, LookupError, TypeError, ValueError, RecursionError):
        return on_one_line(str(json.loads(safe_open(path, "numpy").metadata()["wargym"])["game"]))[:40]
    return None


def _admit(_body: Json, steps: list[Json]) -> Contents:
    try:
        (file,) = steps
        data = b64decode(_File(**file).base64)
    except ValueError:
        data = b""
    return _contents(data, say("The file"), None)


KIND = Kind("bot", _admit, id_prefix=_PREFIX)
