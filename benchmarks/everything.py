"""Every benchmark, one after another. Run it on an otherwise idle machine."""

import argparse
import subprocess
import sys
from pathlib import Path

SCRIPTS = [
    "events",
    "game_features",
    "builds",
    "commands",
    "stream",
    "epochs",
    "savant",
    "pitch_training",
    "nfl",
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", required=True, help="a folder that holds raw/ and history/")
    parser.add_argument("--cwevent", default="cwevent", help="the path of Chadwick's cwevent")
    options = parser.parse_args()
    failed = []
    for name in SCRIPTS:
        words = [
            sys.executable,
            str(Path(__file__).with_name(f"{name}.py")),
            "--data",
            options.data,
        ]
        if name in ("events", "game_features"):
            words += ["--cwevent", options.cwevent]
        if subprocess.run(words).returncode:
            failed.append(name)
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
