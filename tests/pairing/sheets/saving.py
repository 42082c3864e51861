"""A small sheet, and the ways of saving rows to a file."""

import csv
import io

import numpy as np
import pytest
import xlsxwriter
import xlwt
from odf import opendocument, table, text

from wargym.envs.pairing.files import SheetError, Upload, interpret

US = ["Anna", "Björn", "Chloé", "Dev"]
THEM = ["Orcs", "Elves", "Undead", "Dwarfs"]
SCORES = np.array([[12, 7, 15, 9], [10, 14, 6, 11], [4, 13, 10, 17], [16, 8, 12, 5]])


def grid(scores=SCORES, us=US, them=THEM, corner=""):
    lines = scores.tolist() if isinstance(scores, np.ndarray) else scores
    return [[corner, *them], *([name, *line] for name, line in zip(us, lines, strict=True))]


def changed(row, column, value, scores=SCORES):
    lines = scores.tolist()
    lines[row][column] = value
    return grid(lines)


def as_csv(rows, separator=",", encoding="utf-8", **dialect):
    file = io.StringIO()
    csv.writer(file, delimiter=separator, **dialect).writerows(rows)
    return Upload("sheet.csv", file.getvalue().encode(encoding))


def as_xlsx(tabs):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True, "strings_to_formulas": False}) as workbook:
        dates = workbook.add_format({"num_format": "d-mmm"})
        for name, rows in tabs.items():
            tab = workbook.add_worksheet(name)
            for row, column, value in _cells(rows):
                tab.write(row, column, value, dates if hasattr(value, "year") else None)
    return Upload("sheet.xlsx", file.getvalue())


def as_xls(tabs):
    file, workbook = io.BytesIO(), xlwt.Workbook()
    for name, rows in tabs.items():
        tab = workbook.add_sheet(name)
        for row, column, value in _cells(rows):
            tab.write(row, column, value)
    workbook.save(file)
    return Upload("sheet.xls", file.getvalue())


def as_ods(tabs, repeats=1):
    """Each row is saved `repeats` times, and each tab ends with a million empty rows, as LibreOffice's do."""
    file, document = io.BytesIO(), opendocument.OpenDocumentSpreadsheet()
    for name, rows in tabs.items():
        tab = table.Table(name=name)
        for values in rows:
            row = table.TableRow(numberrowsrepeated=repeats)
            for value in values or [""]:
                row.addElement(_ods_cell(value))
            tab.addElement(row)
        filler = table.TableRow(numberrowsrepeated=1_048_000)
        filler.addElement(table.TableCell(numbercolumnsrepeated=1024))
        tab.addElement(filler)
        document.spreadsheet.addElement(tab)
    document.write(file)
    return Upload("sheet.ods", file.getvalue())


def _ods_cell(value):
    if not isinstance(value, str):
        return table.TableCell(valuetype="float", value=value)
    cell = table.TableCell(valuetype="string") if value else table.TableCell()
    if value:
        cell.addElement(text.P(text=value))
    return cell


def _cells(rows):
    return [(r, c, value) for r, row in enumerate(rows) for c, value in enumerate(row) if value != ""]


def read(source, *procedure, **options):
    """From rows, text or an upload."""
    if isinstance(source, str):
        source = Upload("sheet.txt", source.encode())
    return interpret(source if isinstance(source, Upload) else as_csv(source), *procedure, **options)


def question(source, *procedure, **options):
    with pytest.raises(SheetError) as raised:
        read(source, *procedure, **options)
    assert raised.value.cell in str(raised.value)
    return raised.value


def assert_is(reading, scores=SCORES, us=US, them=THEM):
    sheet = reading.sheet
    assert (list(sheet.us), list(sheet.them)) == (us, them)
    np.testing.assert_allclose(sheet.score, np.reshape(scores, (-1, len(us), len(us))))
