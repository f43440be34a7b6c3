"""Retrosheet's zips and the Chadwick register."""

from __future__ import annotations

from sportlake.jobs.downloads.client import BadReplyError, Client, Wanted, is_zip

FIRST_EVENTS = 1911
POSTSEASON_LOGS = ("glwc", "gldv", "gllc", "glws")


def retrosheet(client: Client, seasons: range) -> list[Wanted]:
    """Retrosheet corrects old seasons, so every file is asked for, on condition that it changed."""

    def archive(path: str, folder: str, optional: bool) -> Wanted:
        name = f"retrosheet/{folder}/{path.rpartition('/')[2]}"
        return Wanted(path, name, is_zip, optional=optional)

    wanted = [archive(f"gamelogs/{log}.zip", "gamelogs", False) for log in POSTSEASON_LOGS]
    for season in seasons:
        recent = season >= client.today.year - 1
        wanted += [
            archive(f"events/{season}eve.zip", "events", recent or season < FIRST_EVENTS),
            archive(f"events/{season}post.zip", "postseason", True),
            archive(f"gamelogs/gl{season}.zip", "gamelogs", recent),
            archive(f"schedule/{season}SKED.zip", "schedules", True),
        ]
    return wanted


def _is_register(content: bytes) -> bool:
    if b"key_retro" not in content.partition(b"\n")[0]:
        raise BadReplyError("the reply has no key_retro column")
    return True


def register(client: Client, seasons: range) -> list[Wanted]:
    return [
        Wanted(f"people-{part:x}.csv", f"register/people-{part:x}.csv.gz", _is_register)
        for part in range(16)
    ]
