"""What a build would do now, for `status` and `build --dry-run`."""

from collections.abc import Sequence

from sportlake.jobs.catalog import Catalog
from sportlake.jobs.runner.build import load_tables
from sportlake.jobs.runner.plan import Request, plan_step, require_raw, spans
from sportlake.lake.errors import SportlakeError

FRESH = "fresh"


def outlook(catalog: Catalog, request: Request, tables: Sequence[str] = ()) -> dict[str, str]:
    """Each table's state, in building order: fresh, stale, or blocked by a fault."""
    require_raw(request.raw)
    steps = catalog.ordered(tables)
    stored = load_tables(request.lake, steps)
    states: dict[str, str] = {}
    for step in steps:
        try:
            plan = plan_step(step, stored, request)
        except SportlakeError as error:
            state = f"blocked: {error}"
        else:
            if stored[step.tables[0].name].snapshot is None:
                state = f"not built {spans(plan.stale)}"
            elif not plan.idle:
                state = f"stale {spans([*plan.stale, *plan.removed])}"
            elif waits := [name for name in step.inputs if states[name] != FRESH]:
                state = f"stale if {waits[0]} changes"
            else:
                state = FRESH
        states |= {table.name: state.strip() for table in step.tables}
    return states
