"""Runs the timetable's jobs, one at a time, each as a `sportlake` process of its own."""

from __future__ import annotations

import logging
import os
import shlex
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from typing import Any

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.triggers.base import BaseTrigger

from sportlake.jobs.timetable import Job
from sportlake.lake import layout
from sportlake.lake.storage import read_json, write_json

SPORTLAKE = (sys.executable, "-m", "sportlake.cli.main")
WRONG_CALL = 2
GRACE_SECONDS = 5  # within the ten that Docker allows a container to stop
GLANCE_SECONDS = 0.1
CLOCK_CHECK_SECONDS = 30


class _Cron(BaseTrigger):
    def __init__(self, job: Job) -> None:
        self.job = job

    def get_next_fire_time(self, previous_fire_time: datetime | None, now: datetime) -> datetime:
        return self.job.next_after(previous_fire_time or now)


def history(lake: str) -> dict[str, Any]:
    """For each job, `since` when it owes no run, and the `outcome` of its last one."""
    return read_json(layout.own_file(lake, "schedule.json"))


class Scheduler:
    """`environment` is added to each job's own. `program` is what a job's words are given to."""

    def __init__(
        self,
        jobs: Sequence[Job],
        lake: str,
        environment: Mapping[str, str],
        say: Callable[[str], None],
        program: Sequence[str] = SPORTLAKE,
    ) -> None:
        self.jobs, self.lake, self.say, self.program = jobs, lake, say, program
        self.environment = {**os.environ, **environment}
        self.stopping = threading.Event()

    def serve(self) -> None:
        """Run each job when it is due, and once now if it fell due meanwhile, until stopped."""
        # A job that is due while its last run is unfinished is skipped on purpose.
        logging.getLogger("apscheduler").setLevel(logging.ERROR)
        clock = BackgroundScheduler(
            timezone=UTC,
            executors={"default": ThreadPoolExecutor(1)},
            job_defaults={"coalesce": True, "max_instances": 1, "misfire_grace_time": None},
        )
        with layout.lock(self.lake, "schedule"):
            now, past = datetime.now(UTC), history(self.lake)
            for place, job in enumerate(self.jobs):
                if job.name not in past:
                    past[job.name] = self._remember(job, now, None)
                due = job.next_after(datetime.fromisoformat(past[job.name]["since"]))
                missed = "missed, so it runs now" if due <= now else "next"
                self._tell(job, f"{due:%a %Y-%m-%d %H:%M %Z} is {missed}")
                # Jobs that are due together start in the order of their ids.
                clock.add_job(
                    self.run, _Cron(job), [job], id=f"{place:04}", next_run_time=max(due, now)
                )
            clock.start()
            try:
                # Timers stand still while a laptop sleeps, so look at the calendar now and then.
                while not self.stopping.wait(CLOCK_CHECK_SECONDS):
                    clock.wakeup()
            finally:
                self.stopping.set()
                clock.shutdown()

    def run_now(self) -> int:
        """Run every job once, in order. Gives the exit code of the first that fails, or 0."""
        with layout.lock(self.lake, "schedule"):
            return next(filter(None, map(self.run, self.jobs)), 0)

    def run(self, job: Job) -> int:
        """Run a job, with its retries. One that a stop cuts short stays owed."""
        began = datetime.now(UTC)
        for retries_left in range(job.retries, -1, -1):
            if self.stopping.is_set():
                return 1
            code, outcome = self._attempt(job)
            if code and self.stopping.is_set():
                self._tell(job, "stopped")
                return 1
            if code in (0, WRONG_CALL) or not retries_left:
                break
            self._tell(job, f"{outcome}; trying again in {job.retry_minutes:g} min")
            self.stopping.wait(60 * job.retry_minutes)
        self._tell(job, f"{outcome} after {(datetime.now(UTC) - began).total_seconds():.0f} s")
        self._remember(job, began, outcome)
        return code if code in (0, WRONG_CALL) else 1

    @contextmanager
    def stopping_on_signals(self) -> Iterator[None]:
        names = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
        # One that is ignored, as SIGHUP is under nohup, stays so.
        before = {n: signal.getsignal(n) for n in names if signal.getsignal(n) != signal.SIG_IGN}
        for name in before:
            # From a thread, since the interrupted code may hold the event's lock.
            signal.signal(name, lambda *_: threading.Thread(target=self.stopping.set).start())
        try:
            yield
        finally:
            for name, handler in before.items():
                signal.signal(name, handler)

    def _attempt(self, job: Job) -> tuple[int, str]:
        arguments = job.arguments(datetime.now(UTC))
        self._tell(job, f"sportlake {shlex.join(arguments)}")
        deadline = time.monotonic() + 60 * job.timeout_minutes
        # A group of its own lets one signal reach the job and the JVM that it starts.
        with subprocess.Popen(
            [*self.program, *arguments],
            env=self.environment,
            stdin=subprocess.DEVNULL,
            start_new_session=True,
        ) as process:
            while process.poll() is None:
                if self.stopping.wait(GLANCE_SECONDS) or time.monotonic() > deadline:
                    _end(process)
                    return 1, "timed out"
        code = process.returncode
        return code, f"failed with exit code {code}" if code else "done"

    def _remember(self, job: Job, since: datetime, outcome: str | None) -> dict[str, Any]:
        entry = {"since": since.isoformat(), "outcome": outcome}
        write_json(
            layout.own_file(self.lake, "schedule.json"), history(self.lake) | {job.name: entry}
        )
        return entry

    def _tell(self, job: Job, news: str) -> None:
        self.say(f"{datetime.now(job.timezone):%Y-%m-%d %H:%M:%S} {job.name}: {news}")


def _end(process: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGTERM)
        with suppress(subprocess.TimeoutExpired):
            process.wait(GRACE_SECONDS)
        os.killpg(process.pid, signal.SIGKILL)
