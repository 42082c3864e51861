"""Spoilt files are refused with an `InputError`, or can be used. It runs under bounds checks and caps:

NUMBA_BOUNDSCHECK=1 python -m tests.release.spoiling GAME TRIES [SEED]
"""

import io
import json
import re
import shutil
import sys
import warnings
import zipfile
from contextlib import closing, suppress
from itertools import cycle, islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import tests.conftest  # noqa: F401
import wargym
from tests.cqb.forces.files import as_xml
from tests.cqb.forces.test_exports import ODD_VALUES, places
from tests.pairing.sheets.saving import as_xlsx, grid
from tests.process import ROOT, capped
from tests.release.formats import FORMATS, STORED, force
from wargym.envs.core.lineup import play_out
from wargym.envs.pairing.files import read_sheet
from wargym.envs.pairing.tournament.event import read_event
from wargym.web.documents import admitted, read_saved
from wargym.web.history import Step, seal
from wargym.web.server import create_app
from wargym.web.store import Store

ROSTERS = ROOT / "tests/cqb/forces/rosters"
NUMBERS = [0, -1, 1, 2, 3, 7, 13, 40, 99, 127, 128, 300, 999, 40_000, 2**31, 10**30, 0.01, 1e-9, -1e9, 1e300]
SCRAPS = [*"\"'[]{}(),;=.-+/%#<>&\n\t\0é²½٣", "nan", "inf", "1e999", "9" * 5000, "[" * 3000, " " * 50_000]

# Each game's files, besides its config and its saved game.
FILES = {
    "hill": "recipe.toml study.toml",
    "chariot": "track.toml season.toml",
    "cqb": "dungeon.toml band.toml band-abilities.toml horde.toml roster.json roster.ros companion.json "
    "saves/evening.wargym.json",
    "pairing": "procedure.toml team.toml prices.toml sheet.csv sheet.xlsx results.csv teams.csv "
    "league.wargym.json saves/draft.wargym.json",
    "passe-a-dix": "list.toml field.toml",
    "squad": "army.toml mission.toml",
}
READERS = {name: each.read for name, each in FORMATS.items()} | {
    **dict.fromkeys(["roster.json", "roster.ros", "companion.json"], force("band")),
    **dict.fromkeys(["sheet.csv", "sheet.xlsx"], read_sheet),
    "results.csv": read_event,
    "teams.csv": lambda path: read_event(teams=path),
}


def spoilt_text(data, random):
    """Most changes are to a number or a word, since a file whose syntax is broken reaches little."""
    text = data.decode()
    for _ in range(random.choice([1, 1, 2, 4])):
        words = re.findall(r"\w+", text) or [""]
        pattern, change = random.choice(
            [(r"\d+(\.\d+)?", lambda _: str(random.choice(NUMBERS)))] * 4
            + [
                (r"\w+", lambda _, words=words: random.choice(words)),
                (r"\w+|\W", lambda _: random.choice(["", random.choice(SCRAPS)])),
                (r"\w+|\W", lambda old: old + random.choice(SCRAPS)),
                (r".*\n", lambda old: old * random.choice([0, 2, 30, 3000])),
            ]
        )
        if found := list(re.finditer(pattern, text)):
            old = random.choice(found)
            text = text[: old.start()] + change(old[0][:2000]) + text[old.end() :]
    return text.encode()


def spoilt_workbook(data, random):
    book, spoilt = zipfile.ZipFile(io.BytesIO(data)), io.BytesIO()
    victim = random.choice(
        [name for name in book.namelist() if re.search("sheet1|styles|workbook.xml$", name)]
    )
    with zipfile.ZipFile(spoilt, "w") as archive:
        for name in book.namelist():
            archive.writestr(
                name, spoilt_text(book.read(name), random) if name == victim else book.read(name)
            )
    return spoilt.getvalue()


def spoilt_save(data, random):
    """One value is changed, and the checksum is made afresh."""
    file = json.loads(data)
    owner, key = random.choice(
        list(places(random.choice([file["body"], *file["steps"][:1], *file["steps"][-2:]])))
    )
    owner[key] = random.choice(random.choice([NUMBERS, NUMBERS, ODD_VALUES]))
    if "seal" in file["body"]:
        with suppress(ValueError, KeyError):
            file["body"]["seal"] = seal(Step(cells=step["cells"]) for step in file["steps"])
    return json.dumps(file).encode()


def samples(folder):
    shutil.copytree(STORED, folder, dirs_exist_ok=True)
    shutil.copy(ROSTERS / "companion-lord.json", folder / "companion.json")
    roster = Path(shutil.copy(ROSTERS / "unarmed-with-keywords.json", folder / "roster.json"))
    (folder / "roster.ros").write_bytes(as_xml(json.loads(roster.read_bytes())))
    (folder / "sheet.xlsx").write_bytes(as_xlsx({"Round 1": grid()}).data)


def use(game, path, kinds):
    if path.name.endswith(".wargym.json"):
        admitted(kinds, read_saved(path.read_bytes()))
        return
    READERS[path.name](path)
    config = path.with_name(f"{game}.toml")
    if path == config or (config.exists() and f'"{path.name}"' in config.read_text("utf-8")):
        batch = wargym.make_batch(game, 2, config=config, autoreset=False)
        play_out(batch, wargym.load_agent(game, "scripted"))


def faults(game, tries, seed=0):
    """What went wrong, with a copy of each file that did it left in the temporary folder."""
    random, names = Random(seed), FILES[game].split()
    names += [f"{game}.toml", f"games/{game}.wargym.json"] * (game != "hill")
    with (
        TemporaryDirectory() as temporary,
        closing(Store(Path(temporary))) as store,
        warnings.catch_warnings(),
    ):
        warnings.simplefilter("ignore", UserWarning)
        samples(folder := Path(temporary, "files"))
        kinds = create_app(store).state.kinds
        for name in names:
            use(game, folder / name, kinds)  # each is good as it stands, and this compiles what it needs
        for number, name in enumerate(islice(cycle(names), tries)):
            whole = (path := folder / name).read_bytes()
            spoil = spoilt_save if "wargym" in name else spoilt_workbook if "xlsx" in name else spoilt_text
            path.write_bytes(spoil(whole, random))
            try:
                with capped(seconds=120), suppress(wargym.InputError):
                    use(game, path, kinds)
            except Exception as error:
                kept = shutil.copy(path, Path(temporary).with_name(f"spoilt-{seed}-{number}-{path.name}"))
                yield f"{kept}: {error!r:.300}"
            path.write_bytes(whole)


if __name__ == "__main__":
    for fault in faults(sys.argv[1], *map(int, sys.argv[2:])):
        print(fault, flush=True)
