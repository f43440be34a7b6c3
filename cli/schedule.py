"""`sportlake schedule`."""

import click

from sportlake.cli.options import lake_option, raw_option


@click.command()
@click.argument("names", metavar="[JOB]...", nargs=-1)
@raw_option
@lake_option
@click.option("--list", "listing", is_flag=True, help="Show each job's last and next run.")
@click.option("--now", is_flag=True, help="Run the jobs once, in order, until one fails.")
def command(names: tuple[str, ...], raw: list[str], lake: str, listing: bool, now: bool) -> None:
    """Run the scheduled jobs, or only those named, until stopped."""
    from datetime import UTC, datetime

    from tabulate import tabulate

    from sportlake.cli.main import main
    from sportlake.jobs.scheduler import Scheduler, history
    from sportlake.jobs.timetable import timetable
    from sportlake.lake.errors import UsageError, unknown
    from sportlake.lake.settings import load
    from sportlake.lake.storage import address

    jobs, lake, moment = timetable(load().schedule), address(lake), datetime.now(UTC)
    known = [job.name for job in jobs]
    for name in set(names).difference(known):
        raise unknown("job", name, known)
    if not (jobs := [job for job in jobs if job.name in (names or known)]):
        raise UsageError("Every scheduled job is off.")
    commands = main.list_commands(click.get_current_context())
    for word in {job.arguments(moment)[0] for job in jobs}.difference(commands):
        raise unknown("command to schedule called", word, commands)

    if listing:
        past, rows = history(lake), []
        for job in jobs:
            last = past.get(job.name, {})
            if outcome := last.get("outcome"):
                began = datetime.fromisoformat(last["since"]).astimezone(job.timezone)
                outcome = f"{began:%Y-%m-%d %H:%M}, {outcome}"
            due = f"{job.next_after(moment):%a %Y-%m-%d %H:%M %Z}"
            rows.append([job.name, job.cron, due, outcome, job.run])
        click.echo(tabulate(rows, ["job", "cron", "next", "last", "command"]))
        return
    folders = {"SPORTLAKE_LAKE": lake, "SPORTLAKE_RAW": ",".join(raw)}
    scheduler = Scheduler(jobs, lake, folders, say=click.echo)
    with scheduler.stopping_on_signals():
        if now:
            raise SystemExit(scheduler.run_now())
        scheduler.serve()
