"""`--out` of the games' own commands: a picture of a table, or a file to edit."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wargym.cli.output import err
from wargym.envs.core.errors import InputError
from wargym.envs.core.files import write_atomically

if TYPE_CHECKING:
    from wargym.envs.render.scene import Scene

TomlCopy = Annotated[Path | None, typer.Option("--out", help="Write a .toml to edit.")]
Copy = Annotated[Path | None, typer.Option("--out", help="Write a .png picture, or a .toml to edit.")]


def write_copy(
    path: Path | None, toml: Callable[[], str], scene: "Callable[[], Scene] | None" = None
) -> None:
    """The name's suffix chooses which is written."""
    if path is None:
        return
    match path.suffix.lower():
        case ".png" if scene:
            from wargym.envs.render.picture import to_png

            write_atomically(path, to_png(scene()))
        case ".toml" if path.exists():
            raise InputError(f"--out {path}: it exists, and may hold your edits; choose another name")
        case ".toml":
            write_atomically(path, toml())
        case _:
            raise InputError(f"--out {path}: the name must end in {'.png or .toml' if scene else '.toml'}")
    err.print(f"wrote {path}", soft_wrap=True)
