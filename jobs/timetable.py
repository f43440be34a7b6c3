"""The scheduled jobs: conf/schedule.yaml, with the user's `schedule:` settings laid over it."""

from __future__ import annotations

import shlex
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any
from zoneinfo import ZoneInfo

import yaml
from cronsim import CronSim, CronSimError
from pydantic import BaseModel, Field, ValidationError, field_validator

from sportlake.lake.errors import UsageError
from sportlake.lake.settings import bundled


class Job(BaseModel, extra="forbid", frozen=True):
    name: str
    cron: str
    run: str
    timezone: ZoneInfo
    retries: int = Field(ge=0)
    retry_minutes: float = Field(ge=0)
    timeout_minutes: float = Field(gt=0)

    @field_validator("cron")
    @classmethod
    def _comes_round(cls, cron: str) -> str:
        try:
            next(CronSim(cron, datetime.now(UTC)))
        except (CronSimError, StopIteration) as error:
            raise ValueError(f"'{cron}' is no time such as '30 6 * * *'. {error}") from error
        return cron

    @field_validator("run")
    @classmethod
    def _names_a_command(cls, run: str) -> str:
        if not (words := shlex.split(run)):
            raise ValueError("it names no command")
        return shlex.join(words[1:]) if words[0] == "sportlake" and words[1:] else run

    def next_after(self, moment: datetime) -> datetime:
        # APScheduler's own cron trigger counts weekdays from Monday, unlike every crontab.
        return next(CronSim(self.cron, moment.astimezone(self.timezone)))

    def arguments(self, now: datetime) -> list[str]:
        today = str(now.astimezone(self.timezone).date())
        return [word.replace("{date}", today) for word in shlex.split(self.run)]


def timetable(overrides: Mapping[str, Any]) -> list[Job]:
    """The jobs in running order. One that the user sets to `off` is left out."""
    shipped = yaml.safe_load(bundled("schedule.yaml"))
    shared = shipped | dict(overrides)
    changed = shared.pop("jobs") or {}
    if not isinstance(changed, dict):
        raise UsageError("Setting schedule.jobs must map each job's name to its settings.")
    jobs = []
    for name, own in (shipped["jobs"] | changed).items():
        if own in (False, None, "off"):
            continue
        if not isinstance(own, dict):
            raise UsageError(f"Scheduled job '{name}' must be `off`, or have `cron:` and `run:`.")
        try:
            settings = shared | shipped["jobs"].get(name, {}) | own | {"name": str(name)}
            jobs.append(Job.model_validate(settings))
        except ValidationError as error:
            fault = error.errors()[0]
            reason = fault["msg"].removeprefix("Value error, ").rstrip(". ")
            raise UsageError(f"Scheduled job '{name}', {fault['loc'][0]}: {reason}.") from error
    return jobs
