"""A solved draft as one HTML file, which holds the page's own modules, styles and words."""

import base64
import html
import posixpath
import re
from importlib.resources import files

from pydantic_core import to_json

from wargym.envs.core.language import catalogue, language, say
from wargym.web.speech import PACKAGES
from wargym.web.store import Json

MAX_PLAYERS = 8

_ENTRY = "/captain/offline.js"
_STYLES = ("/static/style.css", "/captain/style.css")
_IMPORT = re.compile(r'(?<= from ")[./][^"]+(?=";)')

_PAGE = """<!doctype html>
<html lang="{language}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; \
style-src 'unsafe-inline'; script-src 'unsafe-inline' data:">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>{styles}</style>
<script type="application/json" id="draft">{data}</script>
<script type="importmap">{modules}</script>
<script type="module">import "wargym{entry}";</script>
</head>
<body>
<header id="bar"></header>
<main id="view"><p class="page">{no_scripts}</p></main>
<div id="toasts" role="status" aria-live="polite" popover="manual"></div>
</body>
</html>
"""


def offline_page(draft: Json) -> str:
    modules: dict[str, str] = {}
    _gather(_ENTRY, modules)
    words = catalogue(language(), *PACKAGES)
    return _PAGE.format(
        language=language(),
        title=html.escape(draft["title"]),
        styles="".join(map(_source, _STYLES)),
        data=_inert({**draft, "language": language(), "words": words}),
        modules=_inert({"imports": modules}),
        entry=_ENTRY,
        no_scripts=say("If this message stays, open the file in a browser: a preview does not run it."),
    )


def _source(address: str) -> str:
    folder, name = address.strip("/").split("/", 1)
    root = files("wargym.web")
    return ((root if folder == "static" else root / folder) / "static" / name).read_text("utf-8")


def _gather(address: str, modules: dict[str, str]) -> None:
    """Add a module and all that it imports, under names that need no folder to be found."""

    def rename(found: re.Match[str]) -> str:
        imported = posixpath.normpath(posixpath.join(posixpath.dirname(address), found[0]))
        _gather(imported, modules)
        return f"wargym{imported}"

    if (name := f"wargym{address}") not in modules:
        modules[name] = ""
        code = _IMPORT.sub(rename, _source(address)).encode()
        modules[name] = f"data:text/javascript;base64,{base64.b64encode(code).decode()}"


def _inert(data: Json) -> str:
    """JSON that cannot close the element that holds it."""
    return to_json(data).decode().replace("<", "\\u003c")
