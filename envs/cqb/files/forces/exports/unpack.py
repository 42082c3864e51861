"""JSON, XML or a zip of either, read within limits into one kind of tree."""

import json
import zlib
from io import BytesIO
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from wargym.envs.core.errors import InputError, fault
from wargym.envs.core.files import decode_text, read_bytes
from wargym.envs.core.language import say

EXPORT_LIMIT = 4 << 20  # bytes, packed or unpacked; a roster of 1,400 ducats takes 130 KiB
DEEPEST = 64  # levels of XML elements

Tree = dict[str, Any]


def unpack(path: Path) -> Tree:
    return unpack_bytes(read_bytes(path, EXPORT_LIMIT), path)


def unpack_bytes(data: bytes, path: object) -> Tree:
    if len(data) > EXPORT_LIMIT:
        raise fault("{path}: it is larger than the limit of {n:,} KiB", path=path, n=EXPORT_LIMIT // 1024)
    if data.startswith(b"PK"):
        data = _unzip(data, path)
    text = decode_text(data, path).lstrip("\ufeff \t\n")
    if not text:
        raise fault("{path}: the file is empty", path=path)
    return _parse_xml(text, path) if text.startswith("<") else parse_json(text, path)


def parse_json(text: str, source: object) -> Tree:
    try:
        tree = json.loads(text)
    except json.JSONDecodeError as error:
        advice = "" if text.startswith("{") else say(" (a file in wargym's own format must end in .toml)")
        raise fault(
            "{source}: not valid JSON: {error}{advice}", source=source, error=error, advice=advice
        ) from None
    except (RecursionError, ValueError):
        raise fault("{name}: a value is nested too deeply or has too many digits", name=source) from None
    if not isinstance(tree, dict):
        raise fault(
            "{source}: expected one JSON object, not a {found}", source=source, found=type(tree).__name__
        )
    return tree


def _unzip(data: bytes, path: object) -> bytes:
    try:
        with ZipFile(BytesIO(data)) as archive:
            rosters = [
                member
                for member in archive.infolist()
                if member.filename.lower().endswith((".ros", ".json")) and "__MACOSX" not in member.filename
            ]
            if len(rosters) != 1:
                raise fault("{path}: the archive must hold one roster, not {n}", path=path, n=len(rosters))
            if rosters[0].compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # the others unpack without bound
                raise fault("{path}: the archive is not packed in the usual way; unzip it first", path=path)
            with archive.open(rosters[0]) as member:
                roster = member.read(EXPORT_LIMIT + 1)
    except InputError:
        raise
    except (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise fault("{path}: the archive is damaged, or locked by a password", path=path) from None
    if len(roster) > EXPORT_LIMIT:
        raise fault(
            "{path}: unpacked, it is larger than the limit of {n:,} KiB", path=path, n=EXPORT_LIMIT // 1024
        )
    return roster


def _parse_xml(text: str, path: object) -> Tree:
    try:
        root = fromstring(text, forbid_dtd=True)
    except DefusedXmlException:
        raise fault(
            "{path}: XML with a DOCTYPE or entities is not read; no roster has them", path=path
        ) from None
    except ParseError as error:
        raise fault("{path}: not valid XML: {error}", path=path, error=error) from None
    return {_tag(root): _as_tree(root, path, DEEPEST)}


def _as_tree(element: Element, path: object, levels_left: int) -> Tree:
    """An element as NewRecruit's JSON has it: its attributes, its text and a list for each plural child."""
    if levels_left <= 0:
        raise fault("{path}: the XML is nested more than {most} levels deep", path=path, most=DEEPEST)
    tree: Tree = {**element.attrib, "$text": element.text or ""}
    for child in element:
        if len(child):
            tree[_tag(child)] = [_as_tree(item, path, levels_left - 2) for item in child]
    return tree


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2]
