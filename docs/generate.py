"""Fill the manual's generated tables from the code: python docs/generate.py [PAGE ...]

A table stands between `<!-- generated: NAME -->` and `<!-- end -->`. A game's page is named after it.
"""

import inspect
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, get_args, get_origin

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from wargym.agents.loading import agent_names
from wargym.envs.core.config import shipped_names
from wargym.envs.core.game import Game, Measure
from wargym.envs.core.records import Array, Record
from wargym.envs.registry import REGISTRY, get_game
from wargym.evaluation.studies.general import Plan, Question
from wargym.evaluation.suite import load_suite

DOCS = Path(__file__).parent
_BLOCK = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def table(headings: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    headings = list(headings)
    lines = [headings, ["---"] * len(headings), *rows]
    return "".join(
        "| " + " | ".join(str(cell).replace("|", "\\|") for cell in line) + " |\n" for line in lines
    )


def code(names: Iterable[object]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def comments(record: type[Record]) -> dict[str, str]:
    """The comment at the end of each field's line."""
    source = "\n".join(inspect.getsource(base) for base in record.__mro__ if issubclass(base, Record))
    return dict(re.findall(r"^    (\w+): [^#\n]*(?:\(\n[^#]*)?# (.*)$", source, re.MULTILINE))


def fields(record: type[Record], prefix: str = "") -> Iterator[tuple[str, str, str]]:
    """Name, shape and meaning of each field, followed by those of a nested record."""
    meanings = comments(record)
    for name, kind in record.fields.items():
        yield prefix + name, " × ".join(map(str, record.dtype[name].shape)), meanings.get(name, "")
        item = get_args(kind)[0] if get_origin(kind) is Array else kind
        if isinstance(item, type) and issubclass(item, Record):
            yield from fields(item, f"{prefix}{name}.")


def facts(game: Game) -> str:
    size = f"{game.view_size} for the view, then {game.actions} actions × {game.feature_size} features"
    rows = {
        "Gymnasium": code(REGISTRY[game.name].env_ids),
        "Seats": f"up to {game.seats}" + (f"; sides {code(game.sides)}" if game.sides else ""),
        "Actions": f"`Discrete({game.actions})`, masked",
        "Observation": f"{game.observation_size} floats: {size}",
        "Agents": code(agent_names(game)),
        "Presets": code(shipped_names(game.name)),
    }
    return table(("Game", f"`{game.name}`, version {game.version}"), (row for row in rows.items() if row[1]))


def observation(game: Game) -> str:
    slices = {name: f"{part.start}:{part.stop}" for name, part in game.layout.items()}
    rows = [
        *fields(game.view),
        ("action_features", f"{game.actions} × {game.feature_size}", "a row for each action"),
    ]
    return table(
        ("Field", "Slice", "Shape", "Meaning"), ((f"`{n}`", slices.get(n, ""), s, m) for n, s, m in rows)
    )


def features(game: Game) -> str:
    return table(("Feature", "Shape", "Meaning"), ((f"`{n}`", s, m) for n, s, m in fields(game.features)))


def entities(game: Game) -> str:
    assert game.entities is not None
    rows = ((f"`{n}`", s, m) for n, s, m in fields(game.entities.row))
    return table((f"Field, in each of {game.entities.count} rows", "Shape", "Meaning"), rows)


def measures(heading: str, named: Mapping[str, Measure]) -> str:
    rows = ((f"`{name}`", " ".join((measure.__doc__ or "").split())) for name, measure in named.items())
    return table((heading, "Meaning"), rows)


def keys(model: type[BaseModel], prefix: str = "") -> Iterator[tuple[str, str, str]]:
    for name, field in model.model_fields.items():
        key, kind = prefix + (field.alias or name), field.annotation
        if isinstance(kind, type) and issubclass(kind, BaseModel):
            yield from keys(kind, f"{key}.")
            continue
        default: Any = None if field.is_required() else field.get_default(call_default_factory=True)
        shown = "" if default is None else f"`{json.dumps(to_jsonable_python(default), ensure_ascii=False)}`"
        yield f"`{key}`", shown, field.description or ""


def recipe(_page: str) -> str:
    from wargym.training.recipe import Recipe

    return table(("Key", "Default", "Meaning"), keys(Recipe))


def study(_page: str) -> str:
    return table(("Key", "Default", "Meaning"), [*keys(Plan), *keys(Question, "questions.")])


def tasks(_page: str) -> str:
    rows = (
        (f"`{name}`", task.side or "", f"`{task.against}`", f"{task.steps:,}", f"{task.games:,}", *splits)
        for name, task in load_suite().tasks.items()
        for splits in [[f"`{json.dumps(split)}`" for split in (task.train, task.test)]]
    )
    return table(("Task", "Side", "Against", "Steps", "Test games", "Training config", "Test config"), rows)


def of_game(make: Callable[[Game], str]) -> Callable[[str], str]:
    return lambda page: make(get_game(page))


TABLES: dict[str, Callable[[str], str]] = {
    "facts": of_game(facts),
    "commands": of_game(
        lambda game: table(("Command", "Meaning"), ((f"`{c.name}`", c.text) for c in game.commands))
    ),
    "observation": of_game(observation),
    "features": of_game(features),
    "entities": of_game(entities),
    "terms": of_game(lambda game: measures("Term", game.terms)),
    "statistics": of_game(lambda game: measures("Statistic", game.statistics)),
    "config": of_game(lambda game: table(("Key", "Default", "Meaning"), keys(game.config))),
    "recipe": recipe,
    "study": study,
    "tasks": tasks,
}


def filled(page: Path) -> str:
    return _BLOCK.sub(
        lambda block: block[1] + TABLES[block[2]](page.stem) + block[3], page.read_text("utf-8")
    )


if __name__ == "__main__":
    for page in [DOCS / f"{name}.md" for name in sys.argv[1:]] or DOCS.glob("*.md"):
        page.write_text(filled(page), "utf-8")
