"""Figures and labels in the page's language."""

from wargym.envs.core.language import FRENCH, language, say


def figure(value: float, digits: int = 1) -> str:
    text = f"{round(float(value), digits) + 0:g}".replace("-", "−")
    return text.replace(".", ",") if language() == FRENCH else text


def percent(chance: float) -> str:
    """Never rounded to a certainty."""
    points = (
        "<1" if 1e-6 < chance <= 0.005 else ">99" if 0.995 <= chance < 1 - 1e-6 else f"{100 * chance:.0f}"
    )
    return say("{n}%", n=points)
