"""List builders' exports, each turned into the tables of one of our own files."""

from pathlib import Path

from wargym.envs.core.config import validate
from wargym.envs.core.errors import fault
from wargym.envs.core.files import read_bytes
from wargym.envs.cqb.files.forces.exports import companion, roster, selections
from wargym.envs.cqb.files.forces.exports.draft import Draft
from wargym.envs.cqb.files.forces.exports.unpack import EXPORT_LIMIT, parse_json, unpack_bytes


def read_export(path: Path) -> Draft:
    return parse_export(read_bytes(path, EXPORT_LIMIT), path)


def parse_export(data: bytes, path: object) -> Draft:
    """Which builder wrote the file is told by its content, not by its name."""
    tree = unpack_bytes(data, path)
    if isinstance(record := tree.get("warband_data", tree), str):
        record = parse_json(record, f"{path}: warband_data")
    if "roster" in tree:
        draft = roster.convert(validate(selections.Export, tree, path).roster, path)
    elif "warband-name" in tree:
        draft = companion.convert_download(validate(companion.Download, tree, path), path)
    elif isinstance(record, dict) and "ducat_bank" in record:
        draft = companion.convert_record(validate(companion.Record, record, path), path)
    else:
        raise fault("{path}: not an export of NewRecruit, BattleScribe or Trench Companion", path=path)
    if not draft.models:
        raise fault("{path}: the export has no models", path=path)
    return draft
