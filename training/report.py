"""One self-contained HTML page of text, tables and charts. All text is escaped."""

from __future__ import annotations

import base64
import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jinja2

if TYPE_CHECKING:
    from matplotlib.figure import Figure

RETROSHEET_NOTICE = (
    "The information used here was obtained free of charge from and is copyrighted by Retrosheet. "
    'Interested parties may contact Retrosheet at "www.retrosheet.org".'
)
# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555", "#000000"]
CHART_STYLE: dict[Any, Any] = {
    "axes.prop_cycle": f"cycler(color={COLOURS})",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.titlesize": 10,
    "grid.color": "#e6e6e6",
    "font.size": 9,
    "legend.frameon": False,
    "svg.hashsalt": "sportlake",
    "text.parse_math": False,
}


@dataclass
class Report:
    """`verdict` is the page's first line. `credits` go at the foot of a page of real data."""

    title: str
    simulated: bool = False
    verdict: str = ""
    credits: list[str] = field(default_factory=list)
    blocks: list[dict[str, Any]] = field(default_factory=list)

    def heading(self, text: str) -> None:
        self.blocks.append({"kind": "heading", "text": text})

    def text(self, text: str) -> None:
        self.blocks.append({"kind": "text", "text": text})

    def table(
        self, rows: Sequence[Mapping[str, Any]], formats: Mapping[str, str] | None = None
    ) -> None:
        """`formats` maps a column to a format such as "{:+.1%}"."""
        names = list(dict.fromkeys(name for row in rows for name in row))
        numeric = [any(isinstance(row.get(n), int | float) for row in rows) for n in names]
        cells = [[cell(row.get(n), (formats or {}).get(n)) for n in names] for row in rows]
        self.blocks.append({"kind": "table", "names": names, "numeric": numeric, "rows": cells})

    @contextmanager
    def chart(self, caption: str, width: float = 8.5, height: float = 3.6) -> Iterator[Figure]:
        """A matplotlib figure to draw on, sized in inches."""
        import matplotlib
        from matplotlib.figure import Figure

        with matplotlib.rc_context(CHART_STYLE):
            figure = Figure(figsize=(width, height), layout="constrained")
            yield figure
            figure.savefig(svg := io.BytesIO(), format="svg", metadata={"Date": None})
        image = base64.b64encode(svg.getvalue()).decode()
        self.blocks.append({"kind": "chart", "text": caption, "image": image})

    def learning_curve(self, history: Mapping[str, Sequence[float]]) -> None:
        with self.chart("Loss after each epoch.", height=2.6) as figure:
            axes = figure.subplots()
            for key, label in (("loss", "training"), ("val_loss", "validation")):
                if losses := history.get(key):
                    axes.plot(range(1, len(losses) + 1), losses, marker=".", label=label)
            axes.set(xlabel="epoch", ylabel="loss")
            axes.locator_params(axis="x", integer=True)
            axes.legend()

    def html(self) -> str:
        template = Path(__file__).with_name("report.html").read_text(encoding="utf-8")
        return jinja2.Template(template, autoescape=True, trim_blocks=True).render(vars(self))

    def write(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(self.html(), encoding="utf-8")


def cell(value: Any, form: str | None = None) -> str:
    if value is None or value != value:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return (form or "{:,}").format(value)
    if isinstance(value, float):
        return (form or ("{:.5f}" if abs(value) < 0.1 else "{:.4f}")).format(value)
    return str(value)
