"""Short digests of what a table is made from: code, settings, files and other tables."""

import hashlib
import re
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import sportlake.lake

PACKAGE = Path(sportlake.lake.__file__).parent.parent
IMPORT = re.compile(r"^\s*(?:from|import) sportlake\.([\w.]+)(?: import (\([^)]*\)|.*))?", re.M)


def digest(*things: Any) -> str:
    return hashlib.sha256(repr(things).encode()).hexdigest()[:20]


@cache
def _read(path: Path) -> tuple[str, list[Path]]:
    """A module's text, and our modules that it imports, at the top or inside a function."""
    text = path.read_text(encoding="utf-8")
    names = [
        name
        for module, members in IMPORT.findall(text)
        for name in [module, *(f"{module}.{member}" for member in re.findall(r"\w+", members))]
    ]
    places = [PACKAGE.joinpath(*name.split(".")) for name in names]
    files = [file for place in places for file in (place.with_suffix(".py"), place / "__init__.py")]
    return text, [file for file in files if file.is_file()]


def code_digest(*functions: Callable[..., Any]) -> str:
    """Changes when the functions' modules, or any of ours that they import, change."""
    waiting = [Path(sys.modules[function.__module__].__file__ or "") for function in functions]
    texts: dict[Path, str] = {}
    while waiting:
        if (path := waiting.pop()) not in texts:
            texts[path], imported = _read(path)
            waiting += imported
    return digest(sorted(texts.values()))
