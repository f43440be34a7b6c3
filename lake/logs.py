"""Keeping Spark's and TensorFlow's log noise off the terminal."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sportlake.lake.errors import SportlakeError, UsageError
from sportlake.lake.storage import Place, is_remote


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


@contextmanager
def spark_noise(lake: str) -> Iterator[None]:
    """Log to the lake's build.log, and point to it when a failure has written there."""
    folder = tempfile.mkdtemp(prefix="sportlake-") if is_remote(lake) else f"{lake}/_sportlake"
    log = Path(folder, "build.log")
    before = log.stat().st_size if log.exists() else 0
    try:
        with noise_to(log):
            yield
    except SportlakeError as error:
        if isinstance(error, UsageError) or log.stat().st_size == before:
            raise
        raise SportlakeError(f"{error}\nSpark's log: {log}") from error
