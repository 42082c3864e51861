"""What a section of the app declares, and what its routes may ask for."""

import re
import secrets
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, Depends, Request, Response
from pydantic import AfterValidator, BaseModel, ConfigDict, Field
from pydantic_core import to_json

from wargym.envs.core.names import on_one_line
from wargym.web.jobs import Jobs
from wargym.web.store import Document, Json, Store

Contents = tuple[Json, list[Json]]
"""A document's body and steps."""


@dataclass(frozen=True)
class Kind:
    """A kind of stored document."""

    name: str
    admit: Callable[[Json, list[Json]], Contents]  # checks an imported file; raises InputError
    publish: Callable[[Json, list[Json]], Contents] = lambda body, steps: (body, steps)  # drops secrets
    page: str | None = None  # such as "#/solo/game/{id}". The front page lists the kinds that have one
    describe: Callable[[Store, Document], Json] | None = None  # its `state` there, and whether it is `over`
    id_prefix: str = ""

    def new_id(self) -> str:
        return self.id_prefix + secrets.token_hex(8)


@dataclass(frozen=True)
class Section:
    """`wargym.web.NAME.routes.SECTION`. Its routes go under /api/NAME, its `static` folder under /NAME."""

    router: APIRouter
    kinds: Sequence[Kind] = ()
    resume: Callable[[Store, Jobs], object] = lambda store, jobs: None  # when the server starts
    precompile: Callable[[Store, Jobs], object] = lambda store, jobs: None  # then, in the background


class Form(BaseModel):
    """The JSON of a request: unknown keys, NaN and infinity are errors."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Change(Form):
    revision: int  # the one that the page was showing


Name = Annotated[str, Field(max_length=80), AfterValidator(on_one_line)]


def reply(data: Any) -> Response:
    """JSON from dicts, dataclasses, models and NumPy values, far faster than FastAPI's own encoder."""
    return Response(to_json(data, fallback=_plain, inf_nan_mode="null"), media_type="application/json")


def attachment(data: bytes | str, title: str, suffix: str) -> Response:
    """A file to download, named after its title."""
    letters = unicodedata.normalize("NFKD", title.lower()).encode("ascii", "ignore").decode()
    name = "-".join(re.findall(r"[a-z0-9]+", letters))[:60] or "wargym"
    headers = {"Content-Disposition": f'attachment; filename="{name}{suffix}"'}
    media_type = "application/json" if suffix.endswith(".json") else "application/octet-stream"
    return Response(data, media_type=media_type, headers=headers)


def _plain(value: np.generic | np.ndarray) -> Any:
    return value.tolist()


async def _store(request: Request) -> Store:
    return request.app.state.store


async def _jobs(request: Request) -> Jobs:
    return request.app.state.jobs


async def _kinds(request: Request) -> dict[str, Kind]:
    return request.app.state.kinds


async def _upload(request: Request) -> bytes:
    return await request.body()


TheStore = Annotated[Store, Depends(_store)]
TheJobs = Annotated[Jobs, Depends(_jobs)]
TheKinds = Annotated[dict[str, Kind], Depends(_kinds)]
Upload = Annotated[bytes, Depends(_upload)]
"""The raw body of a request, already held to the upload limit."""
