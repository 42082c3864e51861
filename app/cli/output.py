"""Where commands write. Users' text is never read as markup."""

import json
import sys
from typing import Any

from rich.console import Console

out = Console(markup=False, emoji=False, highlight=False)
err = Console(markup=False, emoji=False, highlight=False, stderr=True)


def print_json(result: dict[str, Any]) -> None:
    """The whole of standard output under `--json`."""
    json.dump(result, sys.stdout, indent=2, allow_nan=False)
    sys.stdout.write("\n")
