"""Captains' sheets, read as they are saved. What the file leaves open is asked, never guessed in silence."""

from wargym.envs.pairing.files.files import Upload
from wargym.envs.pairing.files.options import SheetOptions
from wargym.envs.pairing.files.problems import Problem, SheetError
from wargym.envs.pairing.files.reader import Reading, interpret, read_sheet
from wargym.envs.pairing.files.writing import write_blank_sheet

__all__ = [
    "Problem",
    "Reading",
    "SheetError",
    "SheetOptions",
    "Upload",
    "interpret",
    "read_sheet",
    "write_blank_sheet",
]
