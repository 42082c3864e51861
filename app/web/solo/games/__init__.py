"""Each game's host. None is imported, nor its game, until it is asked for."""

from dataclasses import replace
from pkgutil import resolve_name

from wargym.envs.core.errors import InputError
from wargym.envs.core.language import say
from wargym.web.solo.host import Host

MODULES = {"chariot": "race", "cqb": "cqb", "passe-a-dix": "passe", "squad": "squad", "pairing": "draft"}


def host_of(game: str, *, exact: bool = False) -> Host:
    if game not in MODULES:
        raise InputError(say("There is no such game."))
    host: Host = resolve_name(f"{__name__}.{MODULES[game]}:HOST")
    return replace(host, exact=exact)
