"""A MkDocs hook that ends the site's menu with every page in reference/."""

from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig


def on_config(config: MkDocsConfig) -> None:
    pages = sorted(Path(config.docs_dir, "reference").glob("*.md"))
    config.nav = [*(config.nav or []), {"Reference": [f"reference/{page.name}" for page in pages]}]
