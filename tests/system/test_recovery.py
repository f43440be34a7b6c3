"""Whatever happens to a build, the next one leaves what a fresh build would."""

import random
import shutil
import subprocess

import psutil
import pytest

from sportlake.jobs.runner import build


@pytest.fixture(scope="module")
def older(demo_raw, spark, tmp_path_factory):
    """A lake from before the last two seasons' files arrived."""
    lake, raw = tmp_path_factory.mktemp("older"), tmp_path_factory.mktemp("raw")
    seasons = sorted({path.name[:4] for path in demo_raw.rglob("*.EV?")})
    later = shutil.ignore_patterns(*(f"*{season}*" for season in seasons[-2:]))
    shutil.copytree(demo_raw, raw, dirs_exist_ok=True)
    shutil.rmtree(raw / "retrosheet")
    shutil.copytree(demo_raw / "retrosheet", raw / "retrosheet", ignore=later)
    build(lake, [raw], spark=spark)
    return lake


def test_a_driver_killed_at_twenty_random_moments_shows_only_whole_tables(
    processes, older, demo_raw, demo_lake, contents, tmp_path
):
    before, after, chance = contents(older), contents(demo_lake), random.Random(9)
    kills = rounds = 0
    while kills < 20:
        lake = shutil.copytree(older, tmp_path / f"lake-{(rounds := rounds + 1)}")
        words = ("build", "--raw", demo_raw, "--lake", lake)
        # Each attempt goes on from the last, and gets longer, so kills fall in every phase.
        for attempt in range(1, 100):
            driver = processes.start(*processes.sportlake, *words)
            try:
                assert driver.wait(chance.uniform(2, 10 + 5 * attempt)) == 0, processes.output(
                    driver
                )
                break
            except psutil.TimeoutExpired:
                driver.kill()
                driver.wait()
                kills += 1
            for table, rows in contents(lake).items():
                # Each source commits its own issues, so that table alone may lie in between.
                assert rows in (before[table], after[table]) or table == "data_issues", table
        assert contents(lake) == after


def test_a_full_disk_fails_the_build_and_loses_nothing(
    processes, older, demo_raw, demo_lake, contents, tmp_path
):
    (disk := tmp_path / "disk").mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", disk]).returncode:
        pytest.skip("mounting a small disk needs root on Linux")
    try:
        lake = shutil.copytree(older, disk / "lake")
        (ballast := disk / "ballast").write_bytes(bytes(shutil.disk_usage(disk).free - 200_000))
        words = ("build", "--raw", demo_raw, "--lake", lake)
        output = processes.run(*words, code=1)
        assert "No space left" in output
        assert "Traceback" not in output
        assert contents(lake)["events"] == contents(older)["events"]
        ballast.unlink()
        processes.run(*words)
        assert contents(lake) == contents(demo_lake)
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)


def test_of_two_builds_started_together_one_is_refused(
    processes, demo_raw, demo_lake, contents, tmp_path
):
    words = (*processes.sportlake, "build", "--raw", demo_raw, "--lake", tmp_path / "lake")
    builds = [processes.start(*words) for _ in range(2)]
    assert sorted(process.wait(900) for process in builds) == [0, 1]
    assert "Another build" in "".join(map(processes.output, builds))
    assert contents(tmp_path / "lake") == contents(demo_lake)
