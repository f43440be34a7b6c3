"""Timing whole processes and calls, and printing the results."""

import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import psutil
from tabulate import tabulate


class Timing(NamedTuple):
    seconds: float
    peak_mb: float


def _memory(process: psutil.Process) -> int:
    total = 0
    with suppress(psutil.Error):
        for member in [process, *process.children(recursive=True)]:
            total += member.memory_info().rss
    return total


def run(command: Sequence[Any], **options: Any) -> Timing:
    """Time a command, sampling the memory of it and all its children."""
    with tempfile.TemporaryFile("w+") as output:
        began, peak, done = time.perf_counter(), 0, threading.Event()
        process = psutil.Popen(
            [str(word) for word in command], **{"stdout": output, "stderr": output} | options
        )

        def sample() -> None:
            nonlocal peak
            while not done.wait(0.25):
                peak = max(peak, _memory(process))

        threading.Thread(target=sample, daemon=True).start()
        _, status = os.waitpid(process.pid, 0)
        seconds = time.perf_counter() - began
        done.set()
        if status:
            output.seek(0)
            raise subprocess.SubprocessError(f"{command} failed:\n{output.read()[-3000:]}")
    return Timing(seconds, peak / 2**20)


def timed(call: Callable[[], Any]) -> float:
    """The seconds that one call takes."""
    began = time.perf_counter()
    call()
    return time.perf_counter() - began


def report(title: str, rows: Iterable[Any]) -> None:
    """Print rows, given as dicts or as sequences."""
    rows = list(rows)
    headers = "keys" if rows and isinstance(rows[0], dict) else ()
    print(f"\n{title}\n{tabulate(rows, headers, floatfmt='.2f')}", flush=True)
