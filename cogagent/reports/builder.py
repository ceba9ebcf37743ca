"""Writes report.html, which needs no other file, and saves its figures and named tables beside it."""

import base64
import io
import re
import warnings
from collections.abc import Iterable
from pathlib import Path

import jinja2
import matplotlib

from cogagent import registry
from cogagent.experiments.result import Result
from cogagent.files.atomic import make_folder, write_atomically
from cogagent.files.controls import without_controls
from cogagent.files.written_table import write_table
from cogagent.reports import summary
from cogagent.reports.blocks import Listing, Plot, Section, Table
from cogagent.reports.latex import latex
from cogagent.reports.plots import STYLE


def write_report(result: Result) -> None:
    """The summary, then the sections registered for the run's kinds of world, study and policy."""
    parts = ("world", "study", "policy")
    kinds = [own[part]["kind"] for part in parts for own in result.conditions.values() if part in own]
    makers = dict.fromkeys(registry.find("report", kind) for kind in kinds if kind in registry.names("report"))
    sections = (section for make in (summary.sections, *makers, _provenance) for section in make(result))
    write_page(result.folder / "report.html", result.config["name"], result.config.get("about", ""), sections)


def write_page(path: Path, title: str, about: str, sections: Iterable[Section]) -> None:
    """The sections are made as they are read, so that their plots have the shared style."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=jinja2.StrictUndefined
    )
    with matplotlib.rc_context(STYLE):
        sections = list(sections)
        page = environment.get_template("report.html").render(
            title=title,
            about=about,
            sections=sections,
            kind=lambda block: type(block).__name__,
            picture=lambda plot: _picture(plot, path.parent / "figures"),
        )
    for table in (block for section in sections for block in section.blocks if isinstance(block, Table)):
        if table.name:
            _save(table, _place(path.parent / "tables", f"{table.name}.csv"))
    write_atomically(path, page.encode(errors="replace"))


def _place(folder: Path, name: str) -> Path:
    return make_folder(folder) / re.sub(r"[^\w.+-]", "_", name)


def _save(table: Table, path: Path) -> None:
    write_table(path, (dict(zip(table.columns, row, strict=True)) for row in table.rows))
    write_atomically(path.with_suffix(".tex"), latex(table).encode(errors="replace"))


def _picture(plot: Plot, folder: Path) -> str:
    """Save a plot, and return it as an address for ``<img>``, inside which a browser runs nothing."""
    svg = io.StringIO()
    with warnings.catch_warnings():
        # The text stays text, so the reader's fonts draw it, not matplotlib's.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        plot.figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None, "Format": None, "Type": None})
    content = without_controls(svg.getvalue()).encode(errors="replace")
    write_atomically(_place(folder, f"{plot.name}.svg"), content)
    return "data:image/svg+xml;base64," + base64.b64encode(content).decode()


def _provenance(result: Result) -> Iterable[Section]:
    facts = result.summary
    versions = ", ".join(f"{name} {version}" for name, version in facts["versions"].items())
    config = Listing("config.yaml", (result.folder / "config.yaml").read_text(encoding="utf-8"))
    yield Section(
        "This run", [f"{facts['steps']:,} steps in {facts['cpu_seconds']:,.1f} CPU seconds. {versions}.", config]
    )
