"""Telling English from French: each word of a French text is one that some French translation uses."""

import re
from functools import cache

from tests.web.captain.desk import THEM, US
from wargym.envs.core.language import catalogue
from wargym.web.solo.games import MODULES, host_of
from wargym.web.speech import SPOKEN, package_of

MONTHS = "janv févr mars avr mai juin juil août sept oct nov déc"
NAMES = "wargym txt"
# Names that the tests type.
TYPED = " ".join(
    [
        *US,
        *THEM,
        "Ann Bea Dov Ghoul Ogre Patrol Pilgrims Riflemen Soldier Scotland Zoé script Open floor Howl",
    ]
)
SHOWN = """() => {
    const all = (selector) => [...document.body.querySelectorAll(selector)];
    const texts = all("*").filter((element) => element.checkVisibility() || element.matches("option"))
        .flatMap((element) => [...element.childNodes].map((node) => node.data ?? ""));
    const hints = ["aria-label", "title", "placeholder"].flatMap((name) =>
        all(`[${name}]:not([translate=no])`).map((element) => element.getAttribute(name)));
    return [...texts, ...hints].join(" ").replace("Switch to English", "");
}"""


def words(text):
    return set(re.findall(r"[^\W\d_]{3,}", re.sub(r"\{[^}]*\}|#[0-9a-f]{6,8}", " ", text).lower()))


@cache
def french():
    packages = (
        *SPOKEN,
        "wargym.envs.cqb.files.forces",
        *(package_of(host_of(game).game) for game in MODULES),
    )
    translations = [text for package in packages for text in catalogue("fr", package).values()]
    return words(" ".join([*translations, MONTHS, NAMES]))


def english_in(text):
    return sorted(words(text) - french() - words(TYPED))


def english_on(page):
    return english_in(page.evaluate(SHOWN))
