"""Questions answered by simulation: the general tool, and the ready studies."""

from pkgutil import resolve_name

from wargym.envs.core.config import is_path, shipped_names
from wargym.envs.core.errors import InputError, unknown
from wargym.evaluation.studies.general import FOLDER, GeneralStudy
from wargym.evaluation.studies.study import Study, Terms

# The studies that take more than varying a config. The others are files in configs/studies.
_WRITTEN = {
    "chariot-builds": "wargym.evaluation.studies.chariot:Builds",
    "chariot-grid": "wargym.evaluation.studies.chariot:GridPlaces",
    "pairing-gains": "wargym.evaluation.studies.pairing:Gains",
}


def study_names() -> list[str]:
    return sorted([*_WRITTEN, *shipped_names(FOLDER)])


def load_study(source: str, terms: Terms) -> Study:
    """A ready study by its name, or a study's file."""
    if source in _WRITTEN:
        return resolve_name(_WRITTEN[source])(terms)
    if source not in study_names() and not is_path(source):
        raise InputError(f"{unknown('study', source, study_names())} Or give a .toml file, or a game.")
    return GeneralStudy.read(source, terms)
