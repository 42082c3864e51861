"""Tabs from xlsx, xls and ods files, with each cell as the spreadsheet shows it.

Calamine reads the two zipped formats. It lays each tab out as a full rectangle, so one far cell could take
all the memory, and it shows 60% as 0.6 and an error as a blank. So it is given a copy of the archive in which
such cells are text, and in which a tab past the limits holds only the reason.
"""

import datetime
import io
import re
import zipfile
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from defusedxml import ElementTree
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from wargym.envs.core.errors import InputError, fault
from wargym.envs.core.language import say
from wargym.envs.pairing.files.cells import MAX_CELLS, Tab, folded, past_the_limit, position

MAX_UNPACKED, MAX_TABS = 40 << 20, 100

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_REFUSED = "#LIMIT! "
_XLSX_STUB = '<worksheet><sheetData><row><c t="str"><v>{}</v></c></row></sheetData></worksheet>'
_ODS_STUB = (
    '<table:table-row><table:table-cell office:value-type="string" office:string-value="{}"/>'
    "</table:table-row>"
)
_XLSX_TAG = re.compile(rb"<(?:\w++:)?(c|row)(\s[^<>]*+)?(?<!/)>")
_XLSX_VALUE = re.compile(
    rb"(<(?:\w++:)?c\s)([^<>]*+)(>(?:\s*+</?(?:\w++:)?f\b[^<]*+)*+\s*+<(?:\w++:)?v>)([^<]*+)"
)
_ODS_TABLE = re.compile(rb"(<table:table(?:\s[^<>]*+)?>|</table:table>)")
_ODS_TAG = re.compile(rb"<table:(table-row|(?:covered-)?table-cell)(\s[^<>]*+|/?)>")
_ODS_PERCENTAGE = re.compile(rb'office:value-type="percentage" office:value="([^"<]*+)"')

Loaders = dict[str, Callable[[], Iterable[Sequence[str]]]]  # for the rows of each visible tab


def _unpacks() -> str:
    return say("unpacks to more than the limit of {n} MiB", n=MAX_UNPACKED >> 20)


def _too_many() -> str:
    return say("the tabs pass the limit of {n:,} cells", n=MAX_CELLS)


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def workbook_tabs(data: bytes, source: str, only: str | None = None) -> list[Tab]:
    """The visible tabs, or the `only` one if there is one of that name. No other counts against a limit."""
    try:
        loaders = _zipped(data, source) if data.startswith(_ZIP) else _old_excel(data)
        titles = {name: "".join(filter(str.isprintable, name)) for name in loaders}
        names = [name for name in loaders if folded(titles[name]) == folded(only or "")] or list(loaders)
        if len(names) > MAX_TABS:
            raise fault(
                "{source}: has {n} tabs, past the limit of {most}", source=source, n=len(names), most=MAX_TABS
            )
        tabs: list[Tab] = []
        for name in names:
            tab = Tab.of(source, titles[name], loaders[name](), f"{titles[name]}!" * (len(loaders) > 1))
            tabs.append(tab)
            if (text := tab.cell(0, 0).text).startswith(_REFUSED):
                raise tab.refusal(text.removeprefix(_REFUSED))
            if sum(tab.height * tab.width for tab in tabs) > MAX_CELLS:
                raise tab.refusal(_too_many())
        return tabs
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # damage makes the libraries raise anything, and Calamine panic
        cause = say("not a workbook that can be read ({error})", error=str(error)[:100] or "it is damaged")
        raise fault(
            "{source}: {cause}; save it as xlsx, with no password", source=source, cause=cause
        ) from None


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    return f"{value:%Y-%m-%d}" if isinstance(value, datetime.date) else str(value)


def _percentage(value: float | bytes) -> str:
    return f"{float(value) * 100:.12g}%"


def _is_percentage(number_format: str) -> bool:
    return "%" in re.sub(r'"[^"]*"|[\\_].', "", number_format)


def _old_excel(data: bytes) -> Loaders:
    import xlrd

    options = {"formatting_info": True, "on_demand": True, "ragged_rows": True, "logfile": io.StringIO()}
    book = xlrd.open_workbook(file_contents=data, ignore_workbook_corruption=True, **options)

    def text(cell: Any) -> str:
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code[cell.value]
        if cell.ctype == xlrd.XL_CELL_DATE:
            return _text(xlrd.xldate_as_datetime(cell.value, book.datemode))
        style = cell.ctype == xlrd.XL_CELL_NUMBER and book.format_map.get(
            book.xf_list[cell.xf_index].format_key
        )
        return (
            _percentage(cell.value) if style and _is_percentage(style.format_str or "") else _text(cell.value)
        )

    def rows(name: str) -> Iterable[Sequence[str]]:
        return (list(map(text, row)) for row in book.sheet_by_name(name).get_rows())

    # The public `visibility` would load the hidden tab.
    tabs = zip(book.sheet_names(), book._sheet_visibility, strict=True)
    return {name: partial(rows, name) for name, is_hidden in tabs if not is_hidden}


def _zipped(data: bytes, source: str) -> Loaders:
    workbook = CalamineWorkbook.from_filelike(_rewritten(data, source))

    def rows(name: str) -> Iterable[Sequence[str]]:
        return (list(map(_text, row)) for row in workbook.get_sheet_by_name(name).to_python(False))

    return {
        tab.name: partial(rows, tab.name)
        for tab in workbook.sheets_metadata
        if tab.typ == SheetTypeEnum.WorkSheet and tab.visible == SheetVisibleEnum.Visible
    }


def _rewritten(data: bytes, source: str) -> io.BytesIO:
    copy, parts, room = io.BytesIO(), dict[str, bytes](), MAX_UNPACKED
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for member in sorted(archive.infolist(), key=lambda member: member.file_size):
            name = member.filename
            if name.lower().endswith("workbook.bin"):
                raise fault("{source}: xlsb files are not read; save it as xlsx", source=source)
            if not name.lower().endswith((".xml", ".rels", "mimetype")):
                continue
            if (room := room - member.file_size) >= 0:
                with archive.open(member) as file:
                    parts[name] = file.read(member.file_size)  # a false size fails the checksum
            elif "worksheets/" in name:
                parts[name] = _XLSX_STUB.format(_REFUSED + _unpacks()).encode()
            else:
                raise InputError(f"{source}: {_unpacks()}")
    percentages = _percentage_styles(parts.get("xl/styles.xml", b"<none/>"))
    with zipfile.ZipFile(copy, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, _ods_tabs(_xlsx_tab(content, percentages)))
    copy.seek(0)
    return copy


def _percentage_styles(content: bytes) -> set[bytes]:
    styles = ElementTree.fromstring(content)
    formats = {"9": "0%", "10": "0.00%"}  # built in
    formats |= {own.get("numFmtId"): own.get("formatCode", "") for own in styles.iterfind("{*}numFmts/*")}
    used = [formats.get(style.get("numFmtId"), "") for style in styles.iterfind("{*}cellXfs/*")]
    return {b"%d" % number for number, text in enumerate(used) if _is_percentage(text)}


def _attribute(name: bytes, attributes: bytes | None) -> bytes:
    match = re.search(rb"""\b%s\s*+=\s*+["'](\w{1,18})["']""" % name, attributes or b"")
    return match[1] if match else b""


def _xlsx_tab(content: bytes, percentages: set[bytes]) -> bytes:
    row = column = height = width = 0
    for tag in _XLSX_TAG.finditer(content) if b"sheetData" in content else ():
        address = _attribute(b"r", tag[2]).decode()
        if tag[1] == b"row":
            row, column = int(address or row + 1), 0
            continue
        row, column = (at + 1 for at in position(address)) if address else (row, column + 1)
        height, width = max(height, row), max(width, column)
        if cause := past_the_limit(height, width):
            return _XLSX_STUB.format(_REFUSED + cause).encode()

    def shown(cell: re.Match[bytes]) -> bytes:
        start, attributes, middle, value = cell.groups()
        kind = _attribute(b"t", attributes)
        if value and kind in (b"", b"n") and (_attribute(b"s", attributes) or b"0") in percentages:
            value = _percentage(value).encode()
        elif kind != b"e":
            return cell[0]
        return start + b't="str" ' + re.sub(rb"""\bt=["']\w+["']""", b"", attributes) + middle + value

    return _XLSX_VALUE.sub(shown, content) if height else content


def _ods_tabs(content: bytes) -> bytes:
    """An ods file says how often a row or a cell repeats, and ends its tabs with a million empty rows."""
    pieces, room = _ODS_TABLE.split(content), 10 * MAX_CELLS  # Calamine lays out even the hidden tabs
    for at in range(2, len(pieces), 2):
        row = column = height = width = 0
        for tag in _ODS_TAG.finditer(pieces[at]):
            repeats = int(_attribute(b"number-(?:rows|columns)-repeated", tag[2]) or 1)
            row, column = (row + repeats, 0) if tag[1] == b"table-row" else (row, column + repeats)
            if b"value" in tag[2] or b"formula" in tag[2]:
                height, width = row, max(width, column)
        if cause := past_the_limit(height, width) or (_too_many() if height * width > room else ""):
            pieces[at] = _ODS_STUB.format(_REFUSED + cause).encode()
        else:
            room -= height * width
    as_text = b'office:value-type="string" office:string-value="%s"'
    content = _ODS_PERCENTAGE.sub(lambda cell: as_text % _percentage(cell[1]).encode(), b"".join(pieces))
    return content.replace(b'office:string-value="" calcext:value-type="error"', b"")
