from datetime import UTC, datetime

import pytest

from sportlake.jobs.timetable import timetable
from sportlake.lake.errors import UsageError


def job(**settings):
    return timetable({"jobs": {"mine": {"cron": "0 6 * * *", "run": "status"} | settings}})[-1]


def test_a_users_settings_change_add_and_drop_jobs():
    changes = {"download": False, "build": {"cron": "0 5 * * *"}, "tidy": {"cron": "0 9 1 * *"}}
    changes["tidy"]["run"] = "sportlake clean"
    jobs = {job.name: job for job in timetable({"retries": 7, "jobs": changes})}
    assert list(jobs) == ["build", "check", "train", "predict", "tidy"]
    assert (jobs["build"].cron, jobs["build"].run, jobs["tidy"].run) == (
        "0 5 * * *",
        "build",
        "clean",
    )
    assert (jobs["build"].retries, jobs["check"].retries) == (7, 0)


@pytest.mark.parametrize("weekday", ["0", "7", "sun"])
def test_weekdays_are_numbered_as_in_a_crontab(weekday):
    due = job(cron=f"0 6 * * {weekday}").next_after(datetime(2024, 8, 21, tzinfo=UTC))
    assert f"{due:%A %d %H:%M %Z}" == "Sunday 25 06:00 EDT"


@pytest.mark.parametrize(("cron", "day"), [("30 2 * * *", (3, 10)), ("30 1 * * *", (11, 3))])
def test_a_job_runs_once_on_the_night_that_the_clocks_change(cron, day):
    nightly = job(cron=cron)
    first = nightly.next_after(datetime(2024, *day, tzinfo=UTC))
    assert (first.day, nightly.next_after(first).day) == (day[1], day[1] + 1)


def test_the_date_is_that_of_the_schedules_time_zone():
    late = datetime(2024, 8, 25, 2, tzinfo=UTC)
    assert job(run="predict 'my model' --date {date}").arguments(late)[1:] == [
        "my model",
        "--date",
        "2024-08-24",
    ]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"cron": "6am"}, "'mine', cron: '6am' is no time"),
        ({"cron": "0 6 31 2 *"}, "Bad day-of-month"),
        ({"run": " "}, "names no command"),
        ({"run": "query 'select"}, "No closing quotation"),
        ({"timezone": "Eastern"}, "timezone: invalid timezone"),
        ({"retries": -1}, "retries"),
        ({"retrys": 1}, "retrys"),
    ],
)
def test_a_wrong_setting_is_named_before_anything_runs(settings, message):
    with pytest.raises(UsageError, match=message):
        job(**settings)
