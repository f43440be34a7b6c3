"""A cold `sportlake build game_features`, against cwevent and DuckDB making the events alone."""

import tempfile
from pathlib import Path

from events import CORES, arguments, cold_build, event_files, peer
from timing import report


def main() -> None:
    options = arguments(__doc__, 2005, 2024)
    raws = [options.data / "raw"]
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        ours, lake = cold_build("game_features", raws, list(options.seasons), scratch)
        theirs, _ = peer(options.cwevent, event_files(raws, options.seasons, scratch), scratch)
        row = {
            "seasons": len(options.seasons),
            "games": lake.snapshot("game_features").rows,
            "all features s": ours.seconds,
            "peer, events only s": theirs,
            "ours / peer": ours.seconds / theirs,
            "our peak MB": ours.peak_mb,
        }
    report(f"game_features from raw files, on {CORES} cores", [row])


if __name__ == "__main__":
    main()
