"""Optional dependencies."""

from importlib.util import find_spec

from wargym.envs.core.errors import InputError

_MODULES = {
    "train": ("torch", "stable_baselines3", "sb3_contrib", "tensorboard"),
    "ray": ("ray",),
    "peers": ("pyspiel", "pgx", "pygame"),
}


def require(extra: str, purpose: str) -> None:
    if missing := [module for module in _MODULES[extra] if find_spec(module) is None]:
        raise InputError(
            f"{purpose} needs the `{extra}` extra ({missing[0]} is missing). "
            f'In wargym\'s folder, run: pip install -c constraints.txt ".[{extra}]"'
        )
