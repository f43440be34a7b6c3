"""Build `nfl_rushes` from simulated plays at two sizes, against vectorised pandas."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import Timing, report, run

from sportlake.demo import football
from sportlake.demo.everything import MARK
from sportlake.lake.reader import Lake

SPORTLAKE = [sys.executable, "-m", "sportlake.cli.main"]
AGREEMENT = """
    select count(*) from nfl_rushes as ours join read_parquet(?) as theirs
    on theirs.PlayId = ours.game_id * 10000 + ours.play_id
    where ours.yards_to_goal = theirs.yards_to_goal and ours.box_count = theirs.box_count
    and ours.player_id = theirs.NflId and abs(ours.grid[440] - theirs.grid[440]) < 0.01
"""


def race(plays: int, check: bool) -> tuple[Timing, Timing]:
    with tempfile.TemporaryDirectory() as scratch:
        raw, lake, theirs = (Path(scratch, name) for name in ("raw", "lake", "pandas.parquet"))
        football.write(raw, seed=0, plays=plays)
        ours = run([*SPORTLAKE, "build", "nfl_rushes", "--raw", raw, "--lake", lake])
        script = Path(__file__).with_name("nfl_pandas.py")
        pandas = run([sys.executable, script, next(raw.rglob("*.csv")), theirs])
        if check and Lake(lake).query(AGREEMENT, [str(theirs)]).iloc[0, 0] != plays:
            raise SystemExit("The two tables differ.")
    return ours, pandas


def train(plays: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        raw, lake, out = (Path(scratch, name) for name in ("raw", "lake", "model"))
        football.write(raw, seed=0, plays=plays)
        run([*SPORTLAKE, "build", "nfl_rushes", "--raw", raw, "--lake", lake])
        took = run([*SPORTLAKE, "train", "rush", "--lake", lake, "--out", out])
    report("Training rush, with its report", [{"plays": plays, **took._asdict()}])


def compare(plays: int, folder: Path) -> None:
    football.write(folder / "raw", seed=0, plays=plays)
    (folder / "raw" / MARK).touch()
    places = [word for name in ("raw", "lake", "out") for word in (f"--{name}", str(folder / name))]
    subprocess.run([*SPORTLAKE, "reproduce", "rushing", *places], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", help="Unused: the plays are simulated.")
    parser.add_argument("--plays", type=int, default=31_000, help="Also run at ten times this.")
    parser.add_argument("--train", action="store_true", help="Time `train rush` instead.")
    parser.add_argument("--compare", type=Path, metavar="DIR", help="Score every model instead.")
    options = parser.parse_args()
    if options.compare:
        compare(options.plays, options.compare)
        return
    if options.train:
        train(options.plays)
        return
    sizes = options.plays, 10 * options.plays
    small, large = race(sizes[0], check=True), race(sizes[1], check=False)
    rows = [
        {
            "builder": name,
            f"{sizes[0]:,} plays, s": few.seconds,
            f"{sizes[1]:,} plays, s": many.seconds,
            "growth": many.seconds / few.seconds,
            "peak MB": round(many.peak_mb),
            "µs an added play": 1e6 * (many.seconds - few.seconds) / (sizes[1] - sizes[0]),
        }
        for name, few, many in zip(("sportlake", "pandas"), small, large, strict=True)
    ]
    report("nfl_rushes from the 2020 layout (simulated plays)", rows)
    ours, pandas = (many.seconds - few.seconds for few, many in zip(small, large, strict=True))
    print(f"An added play costs pandas {pandas / ours:.1f} times as much.")


if __name__ == "__main__":
    main()
