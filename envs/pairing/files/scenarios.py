"""Sorting a sheet's layers by scenario and role, and keeping the scenarios that a draft needs."""

import re
from collections.abc import Sequence
from dataclasses import replace

from wargym.envs.core.errors import unknown
from wargym.envs.core.language import say
from wargym.envs.pairing.codes import SCENARIOS
from wargym.envs.pairing.files.cells import Cell, folded, quoted, words_of
from wargym.envs.pairing.files.layers import Layer
from wargym.envs.pairing.files.marks import plain_number
from wargym.envs.pairing.files.problems import Problem
from wargym.envs.pairing.files.procedures import Procedure
from wargym.envs.pairing.files.scores import is_blank
from wargym.envs.pairing.files.vocabulary import BASE, SCENARIO, TABLE, Role, role_in, says, scenario_in

AVERAGE, DEFENDER_PICKS = "average", "defender-picks"
MAX_IMPORTANCE = 5

Grids = dict[Role, Layer]  # everything about one scenario
Scenarios = dict[str, Grids]


def by_scenario(layers: Sequence[Layer], notes: list[str]) -> Scenarios:
    titles = _telling_titles(layers)
    if (
        len(layers) == 2
        and not any(map(any, titles))
        and _is_importance(layers[1])
        and not _is_importance(layers[0])
    ):
        notes.append(
            say("The grid at {cell} is taken for how much the table matters.", cell=layers[1].first.address)
        )
        return {"": {Role.SCORE: layers[0], Role.IMPORTANCE: layers[1]}}
    meanings = [[role_in(title) for title in own] for own in titles]
    roles = [next((role for role, _ in own if role is not Role.SCORE), Role.SCORE) for own in meanings]
    if len(set(roles)) == len(roles):
        return {"": dict(zip(roles, layers, strict=True))}
    scenarios: Scenarios = {}
    for layer, role, name in zip(
        layers, roles, _names([[rest for _, rest in own] for own in meanings], roles), strict=True
    ):
        scenarios.setdefault(name, {})[role] = layer
    return _completed(scenarios, notes)


def choose(
    scenarios: Scenarios, wanted: str | None, procedure: Procedure | None, notes: list[str]
) -> tuple[Scenarios, str | None]:
    """The scenarios to keep, and how to make one of them if the draft has no place for several."""
    if wanted in (AVERAGE, DEFENDER_PICKS):
        return scenarios, wanted
    first = next(iter(scenarios.values()))
    cell = next(iter(first.values())).first
    if wanted is not None:
        name = _find(wanted, list(scenarios), cell)
        notes.append(say("Only the grid {name!r} is used.", name=name))
        return {name: scenarios[name]}, None
    if all(_texts(grids) == _texts(first) for grids in scenarios.values()):
        return {"": first}, None
    if procedure and procedure.has_maps:
        return _in_order(scenarios, cell, notes), None
    six = _the_six(scenarios)
    if six and (procedure is None or procedure.draws_scenarios):
        return six, None
    if all(TABLE.intersection(words_of(name)) for name in scenarios):
        notes.append(
            say("A thrown army picks among {names}; other battles score midway.", names=", ".join(scenarios))
        )
        return scenarios, DEFENDER_PICKS
    keep = (
        say("Draft the scenarios too with --procedure inter-region, or keep one") if six else say("Keep one")
    )
    cause = say(
        "the sheet has {n} grids ({names}). {keep} with --scenario {example}, or combine them with "
        "--scenario {average} or --scenario {picks}",
        n=len(scenarios),
        names=", ".join(scenarios),
        keep=keep,
        example=quoted(next(iter(scenarios))),
        average=AVERAGE,
        picks=DEFENDER_PICKS,
    )
    raise cell.error(Problem.SEVERAL_SCENARIOS, cause, "scenario", [*scenarios, AVERAGE, DEFENDER_PICKS])


def _telling_titles(layers: Sequence[Layer]) -> list[list[str]]:
    """Each layer's titles, without the kinds of title that are the same for all."""
    kinds = [kind for kind in zip(*(layer.titles for layer in layers), strict=True) if len(set(kind)) > 1]
    return [[" ".join(kind[at].split()) for kind in kinds] for at in range(len(layers))]


def _names(titles: list[list[str]], roles: list[Role]) -> list[str]:
    """Each layer's scenario: one kind of title that tells them all apart, or all kinds, or numbers."""
    kinds = sorted(
        zip(*titles, strict=True), key=lambda kind: -sum(scenario_in(title) is not None for title in kind)
    )
    for names in [*kinds, [" ".join(filter(None, own)) for own in titles]]:
        if len(set(zip(names, roles, strict=True))) == len(roles):
            return [
                name or ("base" if role is Role.SCORE else "")
                for name, role in zip(names, roles, strict=True)
            ]
    return [str(roles[: at + 1].count(role)) for at, role in enumerate(roles)]


def _is_importance(layer: Layer) -> bool:
    numbers = [plain_number(cell.text) for line in layer.cells for cell in line]
    return all(number is not None and 0 <= number <= MAX_IMPORTANCE for number in numbers)


def _is_base(name: str) -> bool:
    return says(" ".join(word for word in words_of(name) if word not in SCENARIO), BASE)


def _completed(scenarios: Scenarios, notes: list[str]) -> Scenarios:
    """A spread or an importance of no scenario in particular is for all, and a base grid fills blanks."""
    if "" in scenarios and not scenarios[""].keys() & {Role.BEST, Role.WORST}:
        shared = scenarios.pop("")
        scenarios = {name: shared | grids for name, grids in scenarios.items()}
    name = next(filter(_is_base, scenarios), None)
    if name is None:
        return scenarios
    base = scenarios[name]
    filled = {
        other: {role: _filled(layer, base.get(role, layer)) for role, layer in grids.items()}
        for other, grids in scenarios.items()
    }
    if filled != scenarios:
        notes.append(say("Blank cells take their score from the grid {name!r}.", name=name))
    return filled


def _filled(layer: Layer, base: Layer) -> Layer:
    lines = zip(layer.cells, base.cells, strict=True)
    return replace(
        layer, cells=[[b if is_blank(a) else a for a, b in zip(*pair, strict=True)] for pair in lines]
    )


def _texts(grids: Grids) -> dict[Role, list[str]]:
    return {role: [cell.text for line in layer.cells for cell in line] for role, layer in grids.items()}


def _the_six(scenarios: Scenarios) -> Scenarios | None:
    """The inter-region scenarios, in the rules' order if the sheet uses their names."""
    base = next(filter(_is_base, scenarios), None)
    others = {name: grids for name, grids in scenarios.items() if name != base}
    known = {scenario_in(name): grids for name, grids in others.items()}
    if None not in known and len(known) == len(others) and (base or len(known) == len(SCENARIOS)):
        return {name: known.get(name) or scenarios[base or ""] for name in SCENARIOS}
    return next((six for six in (scenarios, others) if len(six) == len(SCENARIOS)), None)


def _in_order(scenarios: Scenarios, cell: Cell, notes: list[str]) -> Scenarios:
    """The maps, by the number in each name if all have their own, or else as the file has them."""
    names = [name for name in scenarios if not _is_base(name)]
    if any(map(_is_base, scenarios)) and len(names) < 2:
        names = list(scenarios)
    if len(names) > len(SCENARIOS):
        cause = say(
            "the sheet has {n} grids, and a draft at most {most} maps", n=len(names), most=len(SCENARIOS)
        )
        raise cell.error(Problem.SEVERAL_SCENARIOS, cause, "scenario", [*names, AVERAGE])
    numbers = {name: tuple(map(int, re.findall(r"\d{1,6}", name))) for name in names}
    if all(len(found) == 1 for found in numbers.values()) and len({*numbers.values()}) == len(names):
        names.sort(key=numbers.__getitem__)
    notes.append(say("The maps are taken in this order: {names}.", names=", ".join(names)))
    return {name: scenarios[name] for name in names}


def _find(wanted: str, names: list[str], cell: Cell) -> str:
    exact = [name for name in names if folded(name) == folded(wanted)]
    partly = [name for name in names if set(words_of(wanted)) <= set(words_of(name))]
    translated = [name for name in names if scenario_in(wanted) and scenario_in(name) == scenario_in(wanted)]
    if found := next((matches for matches in (exact, partly, translated) if len(matches) == 1), None):
        return found[0]
    choices = [*filter(None, names), AVERAGE, DEFENDER_PICKS]
    cause = (
        unknown("scenario", wanted, choices)
        if len(names) > 1
        else say("the sheet has no scenarios to choose from")
    )
    raise cell.error(Problem.SEVERAL_SCENARIOS, f"--scenario: {cause}", "scenario", choices)
