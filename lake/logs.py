"""Keeping Spark's and TensorFlow's log noise off the terminal."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sportlake.lake.storage import Place


@contextmanager
def noise_to(path: Place) -> Iterator[None]:
    """Append this process's standard error, and that of children it starts, to a file."""
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    sys.stderr.flush()
    terminal = os.dup(2)
    try:
        with Path(path).open("ab") as log:
            os.dup2(log.fileno(), 2)
        yield
    finally:
        try:
            sys.stderr.flush()
        finally:
            os.dup2(terminal, 2)
            os.close(terminal)
