"""Jobs here are a small script or `sportlake tables`: nothing is ever downloaded."""

import json
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import psutil
import pytest

from sportlake.jobs import scheduler
from sportlake.jobs.scheduler import SPORTLAKE, Scheduler, history
from sportlake.jobs.timetable import timetable
from sportlake.lake import layout
from sportlake.lake.errors import SportlakeError
from sportlake.lake.storage import write_json

SHIPPED_OFF = {job.name: False for job in timetable({})}
EVERY_SECOND, YEARLY = "* * * * * *", "0 0 1 1 *"
# Arguments: a name, seconds to take, then the exit code of each attempt.
SCRIPT = """
import os, pathlib, signal, sys, time
log, name, seconds, *codes = sys.argv[1:]
log = pathlib.Path(log)
if name == "deaf":
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
attempt = log.read_text().split().count(f"+{name}")
log.with_name("pid").write_text(str(os.getpid()))
print(f"+{name}", file=log.open("a"), flush=True)
time.sleep(float(seconds))
print(f"-{name}", file=log.open("a"), flush=True)
sys.exit(int(codes[attempt]) if codes else 0)
"""


class Bench:
    def __init__(self, folder):
        self.lake, self.file = str(folder / "lake"), folder / "log"
        self.file.touch()

    @property
    def log(self):
        return self.file.read_text().split()

    def scheduler(self, *runs, cron=YEARLY, **settings):
        jobs = {run.split()[0]: {"cron": cron, "run": run} for run in runs}
        jobs = timetable({"retry_minutes": 0, "jobs": SHIPPED_OFF | jobs} | settings)
        program = [sys.executable, "-S", "-c", SCRIPT, str(self.file)]
        return Scheduler(jobs, self.lake, {}, lambda line: None, program)

    def was_down_for_years(self, *names):
        since = {"since": (datetime.now(UTC) - timedelta(days=1200)).isoformat(), "outcome": "done"}
        write_json(layout.own_file(self.lake, "schedule.json"), dict.fromkeys(names, since))


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextmanager
def serving(runner):
    thread = threading.Thread(target=runner.serve)
    thread.start()
    try:
        yield
    finally:
        runner.stopping.set()
        thread.join()


def test_jobs_that_outlast_their_interval_take_turns(bench):
    with serving(bench.scheduler("slow 1.1", "quick 0", cron=EVERY_SECOND)):
        wait_until(lambda: len(bench.log) >= 7)
    assert bench.log[:4] == ["+slow", "-slow", "+quick", "-quick"]
    assert [line[0] for line in bench.log[:7]] == list("+-+-+-+")


def test_missed_runs_are_made_up_once_and_in_order(bench):
    bench.was_down_for_years("second", "first")
    restart = datetime.now(UTC).isoformat()
    for _ in range(2):
        with serving(bench.scheduler("second 0", "first 0", "new 0")):
            wait_until(lambda: history(bench.lake)["first"]["since"] > restart)
            time.sleep(0.3)
    assert bench.log == ["+second", "-second", "+first", "-first"]
    assert history(bench.lake)["new"]["outcome"] is None


@pytest.mark.parametrize(
    ("codes", "attempts", "exit_code"), [("1 1 0", 3, 0), ("1 1 9", 3, 1), ("2", 1, 2), ("0", 1, 0)]
)
def test_a_failure_is_retried_but_a_wrong_call_is_not(bench, codes, attempts, exit_code):
    assert bench.scheduler(f"flaky 0 {codes}", "after 0").run_now() == exit_code
    assert bench.log.count("+flaky") == attempts
    assert ("+after" in bench.log) == (exit_code == 0)


def test_a_job_that_hangs_is_ended(bench):
    assert bench.scheduler("hung 100", timeout_minutes=0.005, retries=0).run_now() == 1
    assert history(bench.lake)["hung"]["outcome"] == "timed out"


@pytest.mark.parametrize("name", ["polite", "deaf"])
def test_a_stop_ends_the_running_job_and_the_next_start_owes_it(bench, name, monkeypatch):
    monkeypatch.setattr(scheduler, "GRACE_SECONDS", 0.2)
    bench.was_down_for_years(name, "queued")
    with serving(bench.scheduler(f"{name} 100", "queued 0")):
        wait_until(lambda: bench.log)
    assert not psutil.pid_exists(int(bench.file.with_name("pid").read_text()))
    with serving(bench.scheduler(f"{name} 0", "queued 0")):
        wait_until(lambda: "-queued" in bench.log)
    assert bench.log == [f"+{name}", f"+{name}", f"-{name}", "+queued", "-queued"]


def test_a_second_scheduler_of_one_lake_is_refused(bench):
    with serving(bench.scheduler("idle 0")):
        wait_until(lambda: history(bench.lake))
        with pytest.raises(SportlakeError, match="Another schedule"):
            bench.scheduler("idle 0").serve()


def test_the_command_runs_real_jobs_on_its_lake_and_stops_on_sigterm(tmp_path):
    jobs = SHIPPED_OFF | {"ask": {"cron": EVERY_SECOND, "run": "query 'select 6 * 7 as answer'"}}
    (tmp_path / "sportlake.yaml").write_text(json.dumps({"schedule": {"jobs": jobs}}))
    command = [*SPORTLAKE, "schedule", "ask", "--lake", "my lake"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        try:
            wait_until(lambda: history(str(tmp_path / "my lake")).get("ask", {}).get("outcome"))
        finally:
            process.send_signal(signal.SIGTERM)
        assert "42" in process.stdout.read().split()
    assert process.returncode == 0
    assert ", done" in subprocess.check_output([*command, "--list"], cwd=tmp_path, text=True)
