"""What `wargym pair` shows a captain: the sheet as understood, and then the draft."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.cells import cell_len, set_cell_size
from rich.color import Color, blend_rgb
from rich.color_triplet import ColorTriplet
from rich.style import Style
from rich.text import Text

from wargym.cli.output import out, plain_table
from wargym.envs.pairing.codes import BATTLE_POINTS
from wargym.envs.pairing.files import Reading
from wargym.envs.pairing.files.sheet import Sheet

if TYPE_CHECKING:
    from wargym.agents.pairing import Draft, Option, Reply, Robustness

_BAD, _EVEN, _GOOD = ColorTriplet(240, 110, 80), ColorTriplet(245, 245, 235), ColorTriplet(70, 180, 170)
_MOST_UNPLAYED = 8  # options of probability 0 that are still listed
_NEVER = 1e-9
_WIDEST_COLUMN = 14

_VALUES = {
    "points": ("our expected total", "{:.2f}"),
    "win": ("our chance of a win, a draw counting half", "{:.2%}"),
    "majority": ("our chance of winning most battles, half of them counting half", "{:.2%}"),
    "standing": ("our expected lead in tournament points", "{:+.3f}"),
}
_STEPS = {"throw": "throw", "click": "click", "choose": "choice of opponent", "blacklist": "blacklist"}


def print_reading(reading: Reading) -> None:
    sheet = reading.sheet
    players, tables = range(sheet.players), (sheet.score, sheet.best, sheet.worst, sheet.spread)
    alike: dict[bytes, list[int]] = {}
    for grid in range(len(sheet.score)):
        alike.setdefault(b"".join(table[grid].tobytes() for table in tables), []).append(grid)
    for grids in alike.values():
        title = ", ".join(sheet.scenarios[grid] for grid in grids) if sheet.scenarios else ""
        _print_grid(
            sheet, title, [[_cell(sheet, (grids[0], us, them)) for them in players] for us in players]
        )
    if _headers(sheet) != sheet.them:
        out.print("Columns: " + ", ".join(sheet.them) + ".")
    out.print(f"Scale: {reading.scale}.", style="bold")
    if (sheet.best != sheet.worst).any():
        out.print(
            "Two scores: on our table / on theirs. Where neither team picks, a battle scores between them."
        )
    for note in reading.notes:
        out.print(note, style="yellow")


def print_draft(
    draft: "Draft",
    reply: "Reply | None",
    matchups: Sequence[Sequence[float]] | None,
    robustness: "Robustness | None" = None,
) -> None:
    from wargym.cli.pair_moves import example

    meaning, style = _VALUES[draft.rules.objective]
    if draft.battles:
        rows = [
            (battle.us, battle.them, f"{battle.score:.3g}", battle.scenario or "") for battle in draft.battles
        ]
        out.print()
        out.print(plain_table("<<><", ("Paired", "Against", "Score", ""), rows))
    value = style.format(draft.value)
    if draft.rules.objective == "points":
        value += f" of {draft.sheet.players * BATTLE_POINTS:g}"
    out.print(Text.assemble("\n", (f"Value: {value}", "bold"), f" ({draft.rules.procedure}; {meaning})"))
    if draft.rules.plan.has_maps and draft.drawn:
        out.print(f"This round is on {draft.drawn[0]}.")
    for side, whose in (("us", "Our"), ("them", "Their")):
        if options := draft.options(side):
            _print_options(f"{whose} {_STEPS[draft.step]}", options, style, side == "us")
    if strategy := draft.strategy:
        out.print("\nValue: against their best play. Worst case: if they foresee the move.", style="dim")
        if max(strategy.values()) < 1 - _NEVER:
            out.print("Pick at random with these chances, so that they cannot read you.", style="dim")
    if reply:
        summary = f"Best reply to this opponent: {style.format(reply.value)}"
        risk = style.format(draft.value - reply.risk)
        out.print(Text.assemble("\n", (summary, "bold"), f"; {risk} if they see through it"))
        if reply.options:
            _print_options("Our reply", reply.options, style, ours=True)
    if matchups:
        out.print()
        cells = [
            [_tinted(f"{chance:.0%}", math.sqrt(max(chance, 0))) for chance in line] for line in matchups
        ]
        _print_grid(draft.sheet, "Final matchups", cells)
    if robustness:
        _print_robustness(robustness, style)
    if draft.step == "draw":
        order = " Give each side's scenario to throw on, and then its kept army's." if draft.battles else ""
        out.print(f"\nThe scenarios are drawn next.{order}")
    if draft.step != "over":
        out.print(
            f'To go on, add what was played, as in --play "{example(draft)}"', style="dim", soft_wrap=True
        )


def _print_robustness(found: "Robustness", style: str) -> None:
    off, show = f"{found.error:g}", style.format
    out.print(f"\nIf each matchup is off by about {off} ({found.samples} sheets solved)", style="bold")
    out.print(f"The true value is from {show(found.low)} to {show(found.high)}, 8 times in 10.")
    if found.loss is not None:
        out.print(f"Our likeliest option is still a best one on {found.holds:.0%} of the sheets.")
        loss, worst = (show(each).lstrip("+") for each in (found.loss, found.worst_loss))
        out.print(f"The advised move gives away {loss} on average, and over {worst} one time in 10.")
    if found.cells:
        rows = [(c.us, c.them, f"{c.chance:.0%}", show(c.low), show(c.high)) for c in found.cells]
        out.print()
        out.print(
            plain_table("<<>>>", ("To practise", "Against", "Played", f"At -{off}", f"At +{off}"), rows)
        )


def _print_options(title: str, options: Sequence["Option"], style: str, ours: bool) -> None:
    """Ours from the likeliest and best down. Of theirs, only those that best play has a use for."""
    ranked = sorted(options, key=lambda option: (-round(option.probability, 9), -round(option.value, 9)))
    played = sum(option.probability > _NEVER for option in ranked)
    shown = ranked[: played + _MOST_UNPLAYED + 1 if ours else played]
    rows = [
        (
            Text(option.name, "bold" if ours and option.probability > _NEVER else ""),
            f"{option.probability:.1%}" if option.probability > _NEVER else "-",
            *([style.format(option.value), style.format(option.worst)] if ours else []),
        )
        for option in shown
    ]
    headers = (title, "Chance", "Value", "Worst case") if ours else (title, "Chance")
    out.print()
    out.print(plain_table("<>>>"[: len(headers)], headers, rows))
    if ours and len(shown) < len(ranked):
        out.print(f"and {len(ranked) - len(shown)} more that are no better (--json lists them)", style="dim")


def _cell(sheet: Sheet, at: tuple[int, int, int]) -> Text:
    best, worst, spread = sheet.best[at], sheet.worst[at], sheet.spread[at]
    text = f"{best:.3g}" if best == worst else f"{best:.3g}/{worst:.3g}"
    return _tinted(
        text if math.isnan(spread) else f"{text}±{spread:.2g}", 2 * sheet.score[at] / BATTLE_POINTS - 1
    )


def _tinted(text: str, heat: float) -> Text:
    """Orange at -1, and teal at 1, which the colour-blind can tell apart too."""
    colour = blend_rgb(_EVEN, _GOOD if heat > 0 else _BAD, min(abs(heat), 1))
    return Text(text, Style(color="black", bgcolor=Color.from_triplet(colour)))


def _print_grid(sheet: Sheet, title: str, cells: list[list[Text]]) -> None:
    """The opponents' names wrap above their columns."""
    headers, label_width = _headers(sheet), _label_width(sheet)
    longest = max(cell.cell_len for line in cells for cell in line)
    width = 1 + max(min(max(map(cell_len, headers)), _room(sheet)), _longest_word(headers), longest)
    wrapped = [list(Text(header, "bold").wrap(out, width - 1)) for header in headers]
    depth = max(map(len, wrapped))
    above = zip(*([Text()] * (depth - len(lines)) + lines for lines in wrapped), strict=True)
    if title:
        out.print(title, style="bold")
    for label, line in zip([*[""] * depth, *sheet.us], [*above, *cells], strict=True):
        name = Text(label)
        name.truncate(label_width, overflow="ellipsis", pad=True)
        out.print(Text.assemble(name, " ", *(_padded(cell, width, longest) for cell in line)), soft_wrap=True)
    out.print()


def _headers(sheet: Sheet) -> Sequence[str]:
    """The opponents' names, their beginnings, or numbers: the first that fits and tells them apart."""
    room = _room(sheet)
    if _longest_word(sheet.them) <= room:
        return sheet.them
    cut = [
        name if cell_len(name) <= room else set_cell_size(name, room - 1).rstrip(" (") + "…"
        for name in sheet.them
    ]
    return cut if len(set(cut)) == len(cut) else [str(number + 1) for number in range(sheet.players)]


def _label_width(sheet: Sheet) -> int:
    return min(max(map(cell_len, sheet.us)), out.width // 4)


def _room(sheet: Sheet) -> int:
    """The most letters above one column."""
    return min(max((out.width - _label_width(sheet) - 1) // sheet.players - 1, 3), _WIDEST_COLUMN)


def _longest_word(names: Sequence[str]) -> int:
    return max(cell_len(word) for name in names for word in name.split())


def _padded(cell: Text, width: int, longest: int) -> Text:
    """Centred in its column, with its last digit under those above it."""
    padded = cell.copy()
    padded.rstrip()
    padded.pad_left(longest - min(padded.cell_len, longest))
    padded.align("center", width)
    return padded
