"""Each command and Python call, on the demo, on two real seasons and on twenty."""

import argparse
import sys
import tempfile
from pathlib import Path
from typing import Any

from timing import report, run, timed

from sportlake.lake import Lake

SQL = "select season, avg(home_win::int), avg(home_woba) from game_features group by all"
COLD_SPARK = f"""
import sys
from sportlake.lake import Lake
features = Lake(sys.argv[1]).spark("game_features")
features.createTempView("game_features")
features.sparkSession.sql("{SQL}").collect()
"""


def time_commands(path: Path, raw: Path, seasons: list[str], out: Path) -> dict[str, float]:
    lake = Lake(path)
    (game,) = lake.arrow(
        "from game_features where home_open is not null and game_type = 'regular' "
        "order by game_date desc, game_id limit 1"
    ).to_pylist()
    day, season = game["game_date"], game["season"]
    commands: dict[str, list[Any]] = {
        "build (nothing to do)": ["build", "--raw", raw, *seasons],
        "tables": ["tables"],
        "describe": ["describe", "game_features"],
        "status": ["status"],
        "check": ["check"],
        "query": ["query", SQL],
        "query, all features as CSV": ["query", "from game_features", "--format", "csv"],
        "team": ["team", game["home_team"], "--date", day],
        "pitcher": ["pitcher", game["home_starter_id"], "--date", day],
        "train win": ["train", "win", "--out", out / "win", "--test-from", f"{season}-01-01"],
        "predict": ["predict", out / "win", "--date", day],
        "grade": ["grade"],
        "backtest win": ["backtest", "win", "--out", out / "backtest", "--seasons", season],
        "diff": ["diff", "game_features", "--from", 0],
        "clean": ["clean"],
    }
    seconds = {
        name: run(["sportlake", *words, "--lake", path]).seconds for name, words in commands.items()
    }
    starts = lake.query("select home_starter_id as player_id, game_date from game_features")
    return seconds | {
        "Lake.query": timed(lambda: lake.query(SQL)),
        "Lake.read": timed(lambda: lake.read("game_features")),
        "Lake.features_as_of": timed(lambda: lake.features_as_of(starts, "pitcher_daily")),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="a folder that holds raw/")
    raw = parser.parse_args().data / "raw"
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        once = {"demo": run(["sportlake", "demo", "--dir", work / "demo"]).seconds}
        sizes = {"demo": time_commands(work / "demo/lake", work / "demo/raw", [], work / "models")}
        for size, span in {"2 seasons": "2018-2019", "20 seasons": "2005-2024"}.items():
            lake, seasons = work / size, ["--seasons", span]
            once[f"build, {size}"] = run(
                ["sportlake", "build", "--raw", raw, "--lake", lake, *seasons]
            ).seconds
            sizes[size] = time_commands(lake, raw, seasons, work / "models")
        once["query in a cold Spark session"] = run(
            [sys.executable, "-c", COLD_SPARK, lake]
        ).seconds
        once["--help"] = run(["sportlake", "--help"]).seconds
    report(
        "Seconds, as whole processes except for Lake",
        ({"call": call} | {size: sizes[size][call] for size in sizes} for call in sizes["demo"]),
    )
    ratio = once["query in a cold Spark session"] / sizes["20 seasons"]["query"]
    report("Seconds", [*once.items(), ("cold Spark over `query` (a ratio)", ratio)])


if __name__ == "__main__":
    main()
