"""Deciding which seasons of a step are stale. Nothing here starts Spark or changes a table."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from itertools import groupby
from typing import Any

from sportlake.jobs.catalog import Step
from sportlake.jobs.records import DATA_ISSUES
from sportlake.jobs.runner.fingerprints import code_digest, digest
from sportlake.lake import layout
from sportlake.lake.errors import SportlakeError
from sportlake.lake.files import RawFile, list_files
from sportlake.lake.parts import WHOLE, Part
from sportlake.lake.settings import bundled, table_settings
from sportlake.lake.source import Source
from sportlake.lake.storage import filesystem, read_json, write_json
from sportlake.lake.table import Derived
from sportlake.lake.writer import Stored


@dataclass(frozen=True)
class Request:
    lake: str
    raw: Sequence[str]
    seasons: range | None = None
    drop_missing: bool = False
    dry_run: bool = False


@dataclass
class Plan:
    """What one step has to do. Parts are named by season, or `WHOLE`."""

    step: Step
    settings: Mapping[str, Any]
    stale: dict[str, str] = field(default_factory=dict)  # part: what it will be made from
    removed: list[str] = field(default_factory=list)
    unbuilt: bool = False
    files: dict[RawFile, list[str]] = field(default_factory=dict)  # file: the parts it feeds
    folders: list[str] = field(default_factory=list)
    ignored: list[RawFile] = field(default_factory=list)

    @property
    def idle(self) -> bool:
        return not (self.stale or self.removed or self.unbuilt)


def spans(parts: Iterable[str], most: float = 3) -> str:
    """Seasons as people write them: 2010-2012, 2019. More than `most` spans are summed up."""
    seasons = sorted(int(part) for part in parts if part != WHOLE)
    runs = [[s for _, s in run] for _, run in groupby(enumerate(seasons), lambda p: p[1] - p[0])]
    if len(runs) > most:
        return f"{len(seasons)} seasons in {seasons[0]}-{seasons[-1]}"
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def require_raw(raw: Sequence[str]) -> None:
    for root in raw:
        if not filesystem(root).isdir(root) or not filesystem(root).ls(root):
            raise SportlakeError(
                f"The raw folder {root} is missing or empty; `sportlake download` can fill it."
            )


def visible(stored: Stored, parts: Sequence[str], reach: float = 0) -> dict[str, Part]:
    """The parts of an input that these parts of a table may read."""
    return {
        name: found
        for name, found in sorted(stored.parts.items())
        if found.files
        and (WHOLE in (name, *parts) or any(0 <= int(p) - int(name) <= reach for p in parts))
    }


def _digests(stored: Stored, part: str, reach: float = 0) -> list[tuple[str, str]]:
    return [(name, found.digest) for name, found in visible(stored, [part], reach).items()]


def _filled(stored: Stored) -> set[str]:
    return {name for name, part in stored.parts.items() if part.files}


def _made_from(stored: Stored, part: str) -> str | None:
    return stored.parts[part].made_from if part in stored.parts else None


def _plan_derived(step: Derived, tables: Mapping[str, Stored]) -> Plan:
    own = tables[step.name]
    plan = Plan(step, table_settings(step.name) if "settings" in step.parameters else {})
    code, parts = code_digest(step.function), _filled(tables[step.inputs[0]])
    if parts and not step.table.seasonal:
        parts = {WHOLE}
    for part in sorted(parts):
        inputs = [_digests(tables[name], part, step.reach.get(name, 0)) for name in step.inputs]
        if (made_from := digest(code, plan.settings, inputs)) != _made_from(own, part):
            plan.stale[part] = made_from
    plan.removed, plan.unbuilt = sorted(set(own.parts) - parts), not own.reusable
    return plan


def _find_files(source: Source, request: Request, plan: Plan) -> list[RawFile]:
    files = set()
    for folder in source.folders:
        for file in (file for root in request.raw for file in list_files(root, folder)):
            if any(fnmatchcase(file.basename, pattern) for pattern in source.patterns):
                files.add(file)
                if folder not in (*plan.folders, *source.fleeting):
                    plan.folders.append(folder)
            elif folder not in source.fleeting:
                plan.ignored.append(file)
    shipped = [RawFile.holding(f"conf/{name}", bundled(name)) for name in source.bundled]
    return shipped + sorted(files, key=lambda file: (file.modified, file.name, file.url))


def _seasons_of(
    source: Source, files: list[RawFile], code: str, request: Request
) -> list[list[int] | None]:
    """The seasons in each file. Finding out can mean reading it, so the answers are kept."""
    url = layout.own_file(request.lake, f"seasons/{source.name}.json")
    known = read_json(url)
    keys = [digest(code, file.url, file.signature) for file in files]

    def look(key: str, file: RawFile) -> list[int] | None:
        if key in known:
            return known[key]
        seasons = source.seasons_of(file)
        return None if seasons is None else sorted({int(season) for season in seasons})

    if any(key not in known for key in keys):
        with ThreadPoolExecutor(4) as pool:
            known = dict(zip(keys, pool.map(look, keys, files), strict=True))
        if not request.dry_run:
            write_json(url, known)
    return [known[key] for key in keys]


def _plan_source(source: Source, tables: Mapping[str, Stored], request: Request) -> Plan:
    plan = Plan(source, table_settings(source.name))
    outputs = [tables[table.name] for table in source.tables]
    files = _find_files(source, request, plan)
    vanished = {folder for own in outputs for folder in own.folders} - set(plan.folders)
    if vanished and not request.drop_missing:
        raise SportlakeError(
            f"{', '.join(sorted(vanished))}/ held files at the last build and is now missing or "
            "empty, so nothing was changed. Restore it, or pass --drop-missing to drop its rows."
        )
    code = code_digest(source.read, source.seasons_of)
    built = {name for own in outputs for name in own.names}
    if source.tables[0].seasonal:
        held = _seasons_of(source, files, code, request)
        parts = {str(season) for seasons in held for season in seasons or ()}
        if not parts and source.inputs and len(files) > len(source.bundled):
            parts = _filled(tables[source.inputs[0]])
        # If the stored parts are unusable, every season that the table had must be read again.
        chosen = {
            part
            for part in parts | built
            if request.seasons is None
            or int(part) in request.seasons
            or any(part in own.names and not own.reusable for own in outputs)
        }
        parts &= chosen | built
        plan.files = {
            file: sorted(parts if seasons is None else parts.intersection(map(str, seasons)))
            for file, seasons in zip(files, held, strict=True)
        }
    else:
        parts, chosen = {WHOLE} if files else set(), {WHOLE}
        plan.files = {file: [WHOLE] for file in files}

    read_for: dict[str, list[tuple[str, bool]]] = {part: [] for part in parts}
    for file, fed in plan.files.items():
        for part in fed:
            read_for[part].append((file.signature, part == fed[0]))  # the first takes its issues
    for part in sorted(parts & chosen):
        inputs = [_digests(tables[name], part) for name in source.inputs]
        made_from = digest(code, plan.settings, inputs, read_for[part])
        stored = {_made_from(own, part) for own in outputs}
        if stored | {_made_from(tables[DATA_ISSUES.name], f"{source.name}/{part}")} != {made_from}:
            plan.stale[part] = made_from
    reported = (name.split("/") for name in tables[DATA_ISSUES.name].parts)
    built |= {part for name, part in reported if name == source.name}
    plan.removed = sorted(p for p in built - parts if p in chosen or request.seasons is None)
    plan.unbuilt = not all(own.reusable for own in outputs)
    return plan


def plan_step(step: Step, tables: Mapping[str, Stored], request: Request) -> Plan:
    if isinstance(step, Source):
        return _plan_source(step, tables, request)
    return _plan_derived(step, tables)
