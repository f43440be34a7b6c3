"""Every declared source and table, and the order that their inputs give them."""

import importlib
import pkgutil
from collections.abc import Iterable
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from sportlake.jobs.records import DATA_ISSUES, RUNS
from sportlake.lake.errors import SportlakeError, unknown
from sportlake.lake.source import Source
from sportlake.lake.table import Derived, Table

Step = Source | Derived


@dataclass(frozen=True)
class Catalog:
    steps: tuple[Step, ...]

    @property
    def tables(self) -> dict[str, Table]:
        declared = [table for step in self.steps for table in step.tables]
        return {table.name: table for table in [*declared, DATA_ISSUES, RUNS]}

    def maker(self, table: str) -> Step:
        makers = {made.name: step for step in self.steps for made in step.tables}
        if table not in makers:
            raise unknown("table to build", table, list(makers))
        return makers[table]

    def ordered(self, tables: Iterable[str] = ()) -> list[Step]:
        """The steps that `tables` need, or all steps, each after its inputs."""
        waiting = [self.maker(name) for name in tables] or list(self.steps)
        needs: dict[str, list[str]] = {}
        while waiting:
            step = waiting.pop(0)
            if step.name not in needs:
                makers = [self.maker(name) for name in step.inputs]
                needs[step.name] = [maker.name for maker in makers]
                waiting += makers
        try:
            order = list(TopologicalSorter(needs).static_order())
        except CycleError as error:
            raise SportlakeError(f"Tables need each other: {' > '.join(error.args[1])}.") from error
        return sorted((s for s in self.steps if s.name in needs), key=lambda s: order.index(s.name))


def discover() -> Catalog:
    """The sources at the top of each module of jobs/, and the tables of features/."""
    steps: dict[str, Step] = {}
    for package in ("sportlake.jobs", "sportlake.features"):
        for found in pkgutil.iter_modules(importlib.import_module(package).__path__):
            for value in vars(importlib.import_module(f"{package}.{found.name}")).values():
                if isinstance(value, Step) and steps.setdefault(value.name, value) is not value:
                    raise SportlakeError(f"Two sources or tables are called {value.name}.")
    return Catalog(tuple(steps.values()))
