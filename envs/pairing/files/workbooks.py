"""Tabs from xlsx, xls and ods files.

The library lays each tab out as a full rectangle, so a tiny file with one far cell could take all the memory.
Archives are therefore measured before it sees them. The xls format is small enough by itself.
"""

import datetime
import io
import re
import zipfile
import zlib

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from wargym.envs.core.errors import InputError
from wargym.envs.pairing.files.cells import MAX_CELLS, Tab, check_extent, position

MAX_UNPACKED, MAX_TABS = 40 << 20, 100

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_XLSX_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br\s*=\s*["'](\w+)["'][^<>]*(?<!/)>""")
_XLSX_ROW = re.compile(
    rb"""<(?:\w+:)?row\s[^<>]*?\br\s*=\s*["'](\d+)["'][^<>]*>\s*<(?:\w+:)?c\b(?![^<>]*\br\s*=)"""
)
_ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(\s[^<>]*|/?)>")
_ODS_REPEAT = re.compile(rb"""number-(?:rows|columns)-repeated\s*=\s*["'](\d{1,18})""")


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def workbook_tabs(data: bytes, source: str) -> list[Tab]:
    """The visible tabs that hold anything."""
    try:
        if data.startswith(_ZIP):
            _measure_archive(data, source)
        return _read_tabs(CalamineWorkbook.from_filelike(io.BytesIO(data)), source)
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError) as error:
        cause = str(error)
    except BaseException as error:
        if type(error).__name__ != "PanicException":  # the library's, which no module exports
            raise
        cause = "it is damaged"
    raise InputError(
        f"{source}: not a workbook that can be read ({cause}); save it as xlsx, with no password"
    )


def _read_tabs(workbook: CalamineWorkbook, source: str) -> list[Tab]:
    shown = [
        tab.name
        for tab in workbook.sheets_metadata
        if tab.typ == SheetTypeEnum.WorkSheet and tab.visible == SheetVisibleEnum.Visible
    ]
    if len(shown) > MAX_TABS:
        raise InputError(f"{source}: has {len(shown)} tabs, past the limit of {MAX_TABS}")
    tabs, cells = [], 0
    for name in shown:
        tab = workbook.get_sheet_by_name(name)
        if tab.end is None:
            continue
        height, width = tab.end[0] + 1, tab.end[1] + 1
        check_extent(source, height, width)
        if (cells := cells + height * width) > MAX_CELLS:
            raise InputError(f"{source}: its tabs pass the limit of {MAX_CELLS:,} cells")
        rows = ([_text(value) for value in row] for row in tab.to_python(skip_empty_area=False))
        title = "".join(filter(str.isprintable, name))
        tabs.append(Tab.of(source, title, rows, f"{title}!" if len(shown) > 1 else ""))
    return tabs


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    return f"{value:%Y-%m-%d}" if isinstance(value, datetime.date) else str(value)


def _measure_archive(data: bytes, source: str) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        too_large = InputError(f"{source}: unpacks to more than the limit of {MAX_UNPACKED >> 20} MiB")
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
            raise too_large
        for member in archive.infolist():
            if member.filename.lower().endswith("workbook.bin"):
                raise InputError(f"{source}: xlsb files are not read; save it as xlsx")
            with archive.open(member) as file:
                content = file.read(member.file_size)  # a false size fails the checksum
            _measure_xlsx(content, source)
            _measure_ods(content, source)


def _measure_xlsx(content: bytes, source: str) -> None:
    height = max((int(row[:18]) for row in _XLSX_ROW.findall(content)), default=0)
    width = 1
    check_extent(source, height, width)
    for match in _XLSX_CELL.finditer(content):
        try:
            row, column = position(match[1].decode())
        except InputError:
            raise zipfile.BadZipFile("a cell lies outside any spreadsheet") from None
        height, width = max(height, row + 1), max(width, column + 1)
        check_extent(source, height, width)


def _measure_ods(content: bytes, source: str) -> None:
    """An ods file says how often a row or a cell repeats, and ends its tabs with a million empty rows."""
    row = column = width = 0
    for match in _ODS_TAG.finditer(content):
        tag, attributes = match.groups()
        repeats = int(repeat[1]) if (repeat := _ODS_REPEAT.search(attributes)) else 1
        if tag == b"table":
            row = width = 0
        elif tag == b"table-row":
            row, column = row + repeats, 0
        else:
            column += repeats
            if b"value" in attributes or b"formula" in attributes:
                width = max(width, column)
                check_extent(source, row, width)
