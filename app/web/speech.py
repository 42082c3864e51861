"""Each request is answered in the page's language."""

from contextlib import AbstractContextManager

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from wargym.envs.core.game import Game
from wargym.envs.core.language import ENGLISH, LANGUAGES, language, say, speaking

SECTIONS = ("solo", "horde", "captain", "library")
PACKAGES = ("wargym.web", *(f"wargym.web.{name}" for name in SECTIONS))
SPOKEN = ("wargym.envs.core", *PACKAGES)  # the server also tells what is wrong with a file


def package_of(game: Game) -> str:
    return game.state.__module__.rpartition(".")[0] or game.state.__module__


def speaking_of(game: Game, code: str | None = None) -> AbstractContextManager[None]:
    """Add a game's own catalogue to the app's, in the request's language unless another is given."""
    return speaking(code or language(), *SPOKEN, package_of(game))


def translated_title(game: Game, title: str) -> str:
    """A stored title, whose parts are in English unless they are the user's own."""
    with speaking_of(game):
        return " · ".join(map(say, title.split(" · ")))


class Speech:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        asked = Headers(raw=scope.get("headers", [])).get("accept-language", "")[:2].lower()
        with speaking(asked if asked in LANGUAGES else ENGLISH, *SPOKEN):
            await self.app(scope, receive, send)
