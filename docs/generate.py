"""Write the reference pages from the code: python docs/generate.py"""

import inspect
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, get_args, get_origin

from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from wargym.agents.loading import agent_names
from wargym.envs.core.config import shipped_names
from wargym.envs.core.game import Game, Measure
from wargym.envs.core.records import Array, Codes, Record
from wargym.envs.cqb.files.forces.parts import written
from wargym.envs.cqb.rules.clauses import Effect, Fact, Trigger
from wargym.envs.cqb.rules.profile import Ability, Keyword
from wargym.envs.registry import REGISTRY, get_game
from wargym.evaluation.studies.general import Plan, Question
from wargym.evaluation.suite import SUITES, load_suite
from wargym.training.recipe import Recipe

REFERENCE = Path(__file__).parent / "reference"
GAMES = ("chariot", "cqb", "pairing", "passe-a-dix", "squad")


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
    return table(("Game", f"`{game.name}`"), (row for row in rows.items() if row[1]))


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


def config(model: type[BaseModel]) -> str:
    return table(("Key", "Default", "Meaning"), keys(model))


def tasks(suite: str) -> str:
    rows = (
        (f"`{name}`", task.side or "", f"`{task.against}`", f"{task.steps:,}", f"{task.games:,}", *splits)
        for name, task in load_suite(suite).tasks.items()
        for splits in [[f"`{json.dumps(split)}`" for split in (task.train, task.test)]]
    )
    return table(("Task", "Side", "Against", "Steps", "Test games", "Training config", "Test config"), rows)


def page(title: str, manual: str, sections: Mapping[str, str]) -> str:
    head = f"# {title}\n\nMade by `python docs/generate.py`. [The manual](../{manual}.md) explains it.\n"
    return head + "".join(f"\n## {heading}\n\n{text}" for heading, text in sections.items())


def game_page(game: Game) -> str:
    sections = {
        "Summary": facts(game),
        "Config": config(game.config),
        "Commands": table(("Command", "Meaning"), ((f"`{c.name}`", c.text) for c in game.commands)),
        "Observation": observation(game),
        "Action features": features(game),
        "Entities": entities(game),
        "Shaping terms": measures("Term", game.terms),
        "Statistics": measures("Statistic", game.statistics),
    }
    return page(f"Reference: {game.name}", game.name, sections)


def cqb_words() -> str:
    def listed(codes: Iterable[Codes], spell: Callable[[str], str]) -> str:
        return table(("Word", "Meaning"), ((f"`{spell(written(code))}`", code.text) for code in codes))

    of_clauses = {"Triggers": Trigger, "Facts": Fact, "Effects": Effect}
    printed = {"Keywords of weapons": Keyword, "Keywords of models": Ability}
    sections = {title: listed(codes, str.lower) for title, codes in of_clauses.items()}
    sections |= {title: listed(codes, str.upper) for title, codes in printed.items()}
    return page("Reference: the words of CQB's forces", "cqb-files", sections)


def pages() -> dict[Path, str]:
    texts = {name: game_page(get_game(name)) for name in GAMES} | {
        "cqb-words": cqb_words(),
        "recipe": page("Reference: recipes", "training", {"Keys": config(Recipe)}),
        "study": page("Reference: studies", "studies", {"Keys": config(Plan), "Questions": config(Question)}),
        "benchmark": page("Reference: the benchmark", "benchmark", {name: tasks(name) for name in SUITES}),
    }
    return {REFERENCE / f"{name}.md": text for name, text in texts.items()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, "utf-8")
