"""Choosing, among everything in a file that looks like scores, the layers that make up one sheet."""

from collections import Counter
from collections.abc import Callable, Container, Sequence

from wargym.envs.core.language import say
from wargym.envs.pairing.codes import MIN_PLAYERS
from wargym.envs.pairing.files.cells import Tab, quoted
from wargym.envs.pairing.files.grids import find_echoes, find_grids
from wargym.envs.pairing.files.layers import Candidate, Layer
from wargym.envs.pairing.files.lists import find_list
from wargym.envs.pairing.files.problems import Problem, SheetError

_MOST_WORDS = 9


def find_layers(
    tabs: Sequence[Tab], is_mark: Callable[[str], bool], dropped: Container[str], notes: list[str]
) -> list[Layer]:
    """The layers of the file's one sheet, all with their players in the same order."""
    finds = [(tab, find) for tab in tabs for find in _finds(tab, is_mark, dropped)]
    if not finds:
        raise _no_grid(tabs)
    home, main = max(finds, key=lambda pair: _promise(pair[1]))
    if main.error:
        raise main.error
    model, layers = main.layers[0], []
    for tab, find in finds:
        if find.layers and find.layers[0].has_the_teams_of(model) and (tab is home or _is_named(find)):
            layers += find.layers
            notes += find.notes
        else:
            _check_is_harmless(find, tab, main, home)
            notes.append(
                say(
                    "Left out: the block at {cell}, which is not a grid of these teams.",
                    cell=find.first.address,
                )
            )
    taken = {cell for layer in layers for line in layer.cells for cell in line}
    layers += [echo for tab in tabs for echo in find_echoes(tab, model, taken, is_mark)]
    used = {layer.titles.tab for layer in layers} | {tab.name for tab, _ in finds}
    if unused := [tab.name for tab in tabs if tab.name not in used]:
        notes.append(say("Tabs with no scores were left out: {names}.", names=", ".join(unused)))
    return [layer.in_the_order_of(layers[0], notes) for layer in layers]


def _finds(tab: Tab, is_mark: Callable[[str], bool], dropped: Container[str]) -> list[Candidate]:
    listed = find_list(tab, is_mark, dropped) if tab.rows else None
    return [listed] if listed else find_grids(tab, is_mark, dropped)


def _no_grid(tabs: Sequence[Tab]) -> SheetError:
    """Words that keep coming back are likely to be the team's own notation."""
    counts = Counter(text for tab in tabs for row in tab.rows for text in row if text)
    words = [word for word, count in counts.most_common(_MOST_WORDS) if count > 1]
    cause = say(
        "found no scores. A sheet has our players down the side, theirs on top, and a score in each cell"
    )
    if words:
        definitions = quoted(",".join(f"{word}=10" for word in words))
        cause += say(
            ". If these words are scores, give each its worth out of 20: --scale {words}", words=definitions
        )
    fill_a_grid = sum(counts[word] for word in words) >= MIN_PLAYERS**2 - 1
    return SheetError(f"{tabs[0].source}: {cause}", Problem.NO_GRID, "scale", "", words * fill_a_grid)


def _is_named(find: Candidate) -> bool:
    return bool(find.layers and find.layers[0].us and find.layers[0].them)


def _promise(find: Candidate) -> tuple[bool, int]:
    return _is_named(find), len(find.layers[0].cells) ** 2 if _is_named(find) else find.marks


def _check_is_harmless(find: Candidate, tab: Tab, main: Candidate, home: Tab) -> None:
    """A block may be left out unless it is another sheet, or a part of this one that cannot be read."""
    players = len(main.layers[0].cells)
    if find.error:
        same_opponents = len(find.labels & main.labels) * 2 > players and find.marks * 2 > players**2
        if same_opponents or (tab is home and find.marks > main.marks):
            raise find.error
    elif _is_named(find) and tab is not home:
        choices = [home.name, tab.name]
        cause = say(
            "tabs {one!r} and {other!r} are about different teams. Choose with --tab {example}",
            one=home.name,
            other=tab.name,
            example=quoted(home.name),
        )
        raise find.first.error(Problem.SEVERAL_SHEETS, cause, "tab", choices)
    elif _is_named(find):
        choices = [_area(main), _area(find)]
        cause = say(
            "this grid and the one at {cell} are about different teams. Choose with --range {one} or "
            "--range {other}",
            cell=main.first.address,
            one=choices[0],
            other=choices[1],
        )
        raise find.first.error(Problem.SEVERAL_SHEETS, cause, "range", choices)


def _area(find: Candidate) -> str:
    layer = find.layers[0]
    column = layer.us[0].address.rpartition("!")[2].rstrip("0123456789")
    row = layer.them[0].address.rpartition("!")[2].lstrip("ABCDEFGHIJKLMNOPQRSTUVWXYZ")
    return f"{column}{row}:{find.layers[-1].cells[-1][-1].address.rpartition('!')[2]}"
