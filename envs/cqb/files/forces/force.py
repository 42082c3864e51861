"""Loading a band or a Horde: from its file to the rules' records, with all that a player should know."""

import warnings
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from wargym.envs.core.config import Readable, find_file, label_of, validate
from wargym.envs.core.errors import errors_at, fault
from wargym.envs.core.files import decode_text, parse_toml, read_toml
from wargym.envs.core.language import say
from wargym.envs.cqb.files.forces import legality
from wargym.envs.cqb.files.forces.catalogue import Catalogue, Faction, factions, find_faction
from wargym.envs.cqb.files.forces.exports import parse_export, read_export
from wargym.envs.cqb.files.forces.exports.draft import Draft
from wargym.envs.cqb.files.forces.generator import generate_band, generate_horde, seed_in
from wargym.envs.cqb.files.forces.keywords import Simulated, simulate, terms_of
from wargym.envs.cqb.files.forces.model import Model, recruit
from wargym.envs.cqb.files.forces.names import translated
from wargym.envs.cqb.files.forces.schema import BandFile, Entry, ForceFile, HordeFile
from wargym.envs.cqb.rules.profile import MAX_BAND_MODELS, MAX_HORDE_MODELS, Profile

Kind = Literal["band", "horde"]


@dataclass(frozen=True)
class Force:
    """A band or a Horde. Each list has one entry a miniature; a Horde's standard models come first."""

    name: str
    faction: str
    models: list[Model]
    simulated: list[Simulated]
    standard_count: int  # 0 for a band
    warnings: list[str]
    document: Mapping[str, Any]  # the force as one of our TOML files, whatever it was read from

    @property
    def names(self) -> list[str]:
        return [model.name for model in self.models]

    @property
    def costs(self) -> list[int]:
        return [model.cost for model in self.models]

    @property
    def weapon_names(self) -> list[list[str]]:
        return [model.weapon_names for model in self.simulated]

    @property
    def profiles(self) -> Any:
        """An array of `Profile` records."""
        profiles = Profile.zeros(len(self.simulated))
        for index, model in enumerate(self.simulated):
            profiles[index] = model.profile
        return profiles


def load_band(source: Readable) -> Force:
    """A shipped band, `generated-SEED`, a file, an export or a table, with a warning of any fault."""
    return _with_warning(read_force(source, "band"), source)


def load_horde(source: Readable) -> Force:
    """A shipped Horde, `generated-SEED`, a file, an export or a table, with a warning of any fault."""
    return _with_warning(read_force(source, "horde"), source)


def _with_warning(force: Force, source: Readable) -> Force:
    if force.warnings:
        warnings.warn(
            "\n  ".join([f"{force.name if isinstance(source, Mapping) else source}:", *force.warnings]),
            stacklevel=3,
        )
    return force


def read_force(source: Readable, kind: Kind) -> Force:
    """The force, for a caller that shows its `warnings` itself."""
    if (seed := seed_in(source)) is not None:
        source = generate_band(seed) if kind == "band" else generate_horde(seed)
    if isinstance(source, Mapping):
        return _build(source, label_of(source, "", kind), kind, None)
    path = find_file(source, f"cqb/{kind}s", kind)
    if path.suffix.lower() == ".toml":
        return _build(read_toml(path), path, kind, None)
    return _from_export(read_export(path), kind)


def parse_force(data: bytes, name: str, kind: Kind) -> Force:
    """From the content of a TOML file or an export. Errors call it `name`."""
    if data.startswith(b"PK") or decode_text(data, name).lstrip("\ufeff \t\r\n").startswith(("{", "<")):
        return _from_export(parse_export(data, name), kind)
    return _build(parse_toml(data, name), name, kind, None)


def _from_export(draft: Draft, kind: Kind) -> Force:
    return _build(draft.as_band() if kind == "band" else draft.as_horde(), draft.path, kind, draft)


def _build(document: Mapping[str, Any], path: object, kind: Kind, draft: Draft | None) -> Force:
    other_kind, its_key = ("horde", "standard") if kind == "band" else ("band", "models")
    if its_key in document:
        raise fault(
            "{path}: this file is a {other}, not a {kind}: it has {key!r}",
            path=path,
            other=say(other_kind),
            kind=say(kind),
            key=its_key,
        )
    file: ForceFile
    if kind == "band":
        file = band = validate(BandFile, document, path)
        entries, standard_count, limit = _numbered("models", band.models), 0, MAX_BAND_MODELS
    else:
        file = horde = validate(HordeFile, document, path)
        entries = {"standard": horde.standard, **_numbered("elites", horde.elites)}
        standard_count, limit = horde.standard.count, MAX_HORDE_MODELS
        if any(entry.fireteam for entry in entries.values()):
            raise fault(
                "{path}: a Horde has no fireteams, since it steals one activation at a time", path=path
            )
    if (count := sum(entry.count for entry in entries.values())) > limit:
        raise fault(
            "{path}: {n} models are more than the limit of {most} for a {kind}",
            path=path,
            n=count,
            most=limit,
            kind=say(kind),
        )

    faction = _faction_of(file, next(iter(entries.values())))
    models, simulated = _recruit_all(entries, Catalogue(file.units, file.kit, file.abilities, faction), path)
    notes = [
        *(legality.band_faults(models, faction) if kind == "band" else ()),
        *(legality.horde_faults(models, standard_count) if kind == "horde" else ()),
        *(fault for model in models for fault in legality.model_faults(model, faction)),
        *_unchecked(file, faction),
        *(_import_notes(draft, models) if draft else ()),
        *_missing(models, path, kind),
        *_not_simulated(file, models, simulated),
    ]
    name, faction_name = file.name or Path(str(path)).stem, faction.name if faction else file.faction or ""
    return Force(name, faction_name, models, simulated, standard_count, list(dict.fromkeys(notes)), document)


def _numbered(key: str, entries: Sequence[Entry]) -> dict[str, Entry]:
    return {f"{key}[{number}]": entry for number, entry in enumerate(entries, 1)}


def _recruit_all(
    entries: Mapping[str, Entry], catalogue: Catalogue, path: object
) -> tuple[list[Model], list[Simulated]]:
    models, simulated = [], []
    for place, entry in entries.items():
        with errors_at(f"{path}: {place} ({entry.name or entry.unit})"):
            model = recruit(entry, catalogue)
            simulated += [simulate(model)] * entry.count
        labelled = [replace(model, name=label) for label in entry.labels[: entry.count]]
        models += labelled + [model] * (entry.count - len(labelled))
    for number, members in Counter(model.fireteam for model in models if model.fireteam).items():
        if members != 2:
            raise fault(
                "{path}: fireteam {number} must have two models, not {members}",
                path=path,
                number=number,
                members=members,
            )
    return models, simulated


def _faction_of(file: ForceFile, first: Entry) -> Faction | None:
    if file.faction:
        return find_faction(file.faction)
    name = Catalogue().unit_name(first.unit)
    return next((faction for faction in factions() if name in faction.units), None)


def _unchecked(file: ForceFile, faction: Faction | None) -> Iterator[str]:
    if file.faction and not faction:
        shipped = ", ".join(faction.name for faction in factions())
        yield say(
            "limits and sellers are not checked: {faction} is not among {shipped}",
            faction=file.faction,
            shipped=shipped,
        )


def _import_notes(draft: Draft, models: Sequence[Model]) -> Iterator[str]:
    yield from draft.notes
    if draft.stated_cost not in (None, cost := sum(model.cost for model in models)):
        yield say(
            "the export totals {stated} ducats; the models that play, and their kit, {cost}",
            stated=draft.stated_cost,
            cost=cost,
        )


def _missing(models: Sequence[Model], path: object, kind: Kind) -> Iterator[str]:
    units = dict.fromkeys(model.unit_name for model in models if model.unit.stand_in)
    kit = dict.fromkeys(item.name for model in models for item in model.kit if item.stand_in)
    if units:
        yield say("missing profiles, played with stand-in values: {units}", units=", ".join(units))
    if kit:
        yield say("missing kit, which does nothing: {kit}", kit=", ".join(kit))
    if units or kit:
        convert = (
            f'run `wargym cqb {kind} "{path}" --out {kind}.toml`, then '
            if isinstance(path, Path) and path.suffix.lower() != ".toml"
            else ""
        )
        yield f"to give them, {convert}fill in each table that has `stand_in = true` and delete that line"


def _not_simulated(file: ForceFile, models: Sequence[Model], simulated: Sequence[Simulated]) -> Iterator[str]:
    if rules := [name for name in file.rules if terms_of(name)]:
        yield say("not simulated for the whole force: {rules}", rules=", ".join(rules))
    for model, played in zip(models, simulated, strict=True):
        if left_out := ", ".join(map(translated, played.left_out)):
            yield say("not simulated for {name}: {rules}", name=translated(model.name), rules=left_out)
