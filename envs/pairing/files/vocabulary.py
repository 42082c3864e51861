"""The words that captains put around their scores, in English, French and a little German and Spanish."""

import re
from enum import Enum

from wargym.envs.pairing.codes import SCENARIOS
from wargym.envs.pairing.files.cells import words_of


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


US = _set("us we our ours player players joueur joueurs nous spieler jugador name nom army armee")
THEM = _set(
    "them they their theirs opponent opponents opp enemy versus vs against "
    "eux adversaire adversaires adverse gegner rival"
)
SCORE = _set(
    "score scores estimate estimates estimation estime points pts bp "
    "value rating prediction result expected note"
)
TABLE = _set("table tables map maps layout layouts terrain carte")
SCENARIO = TABLE | _set(
    "scenario scenarios mission missions battleplan battleplanscores disposition szenario"
)
BASE = _set("base default defaut general all any tous neutral overall 0")
SUMMARY = _set(
    "total totals totaux subtotal sum somme summe gesamt suma "
    "avg average mean moy moyenne schnitt durchschnitt "
    "median mediane minimum maximum stdev rank rang count notes comment comments commentaire commentaires "
    "remarks remarque remarques legend legende date updated σ ø"
)
MAYBE_SUMMARY = _set("min max best worst score points pts note media key")  # Max is also a player
_FILLER = _set(
    "a the of on per by if when for de du la le par team equipe row column grand case all matrix matrice grid"
)


class Role(Enum):
    """What a grid is for, with the words of its title that say so."""

    SCORE = SCORE
    BEST = _set("best good defend defending defender defence defense def meilleur meilleure bon bonne")
    WORST = _set("worst bad attack attacking attacker att atk attaque attaquant pire mauvais mauvaise")
    IMPORTANCE = _set("importance")
    SPREAD = _set("spread spreads sd sigma deviation ecart")


_FRENCH_SCENARIOS = (
    "Chaque vie compte",
    "Déroutez-les",
    "Protégez les faibles",
    "pouvoirs du chaos",
    "Effondrement",
    "Chasse aux trésors",
)


def says(text: str, meaning: frozenset[str]) -> bool:
    """Whether a label has this meaning and little else, as "Team total" or "Average score" has."""
    words = set(words_of(text))
    return bool(words & meaning) and words <= meaning | _FILLER | US | THEM | SCORE


def role_in(title: str) -> tuple[Role, str]:
    """The role that a title gives its grid, and the rest of the title: "Collapse (worst)" has both."""
    words = set(words_of(title))
    roles = [role for role in Role if role is not Role.SCORE and words & role.value]
    if len(roles) != 1:
        return Role.SCORE, title
    dull = roles[0].value | TABLE | SCORE | {"case", "matrix"}
    rest = " ".join(piece for piece in re.split(r"[\s_():]+", title) if not set(words_of(piece)) <= dull)
    return roles[0], rest


def scenario_in(title: str) -> str | None:
    """The scenario of the inter-region rules that a title names, in either language."""
    text = "".join(words_of(title))
    for english, french in zip(SCENARIOS, _FRENCH_SCENARIOS, strict=True):
        if any("".join(words_of(name)) in text for name in (english, french)):
            return english
    return None


def is_about_scenarios(label: str) -> bool:
    """Whether a label reads like "Mission", "Layout B" or "Collapse", and so names no player."""
    words = words_of(label)
    return bool(words) and (words[0] in SCENARIO or words[-1] in SCENARIO or scenario_in(label) is not None)
