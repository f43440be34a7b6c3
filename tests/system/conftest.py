"""Whole processes against real servers, all on the loopback interface. These take minutes."""

import os
import socket
import sys
import time
from contextlib import suppress

import psutil
import pytest


class Processes:
    """Starts processes for a test, and ends them and their children after it."""

    sportlake = (sys.executable, "-P", "-m", "sportlake.cli.main")

    def __init__(self, folder):
        self.folder, self.started = folder, []

    def start(self, *words, **variables):
        log = self.folder / f"process-{len(self.started)}.log"
        with log.open("w") as output:
            process = psutil.Popen(
                [str(word) for word in words],
                stdout=output,
                stderr=output,
                cwd=self.folder,
                env={k: v for k, v in (os.environ | variables).items() if v is not None},
            )
        self.started.append((process, log))
        return process

    def output(self, process):
        return next(log for started, log in self.started if started is process).read_text()

    def run(self, *words, code=0):
        process = self.start(*self.sportlake, *words)
        assert process.wait(900) == code, self.output(process)
        return self.output(process)

    def kill(self, process):
        with suppress(psutil.NoSuchProcess):
            for member in [process, *process.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    member.kill()

    @staticmethod
    def free_port():
        with socket.create_server(("127.0.0.1", 0)) as server:
            return server.getsockname()[1]

    @staticmethod
    def until(condition, seconds=180):
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            with suppress(OSError):
                if found := condition():
                    return found
            time.sleep(0.2)
        raise TimeoutError(condition)


@pytest.fixture
def processes(tmp_path):
    processes = Processes(tmp_path)
    yield processes
    for process, _ in processes.started:
        processes.kill(process)
