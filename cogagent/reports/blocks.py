"""What a report is made of. All text in it is shown as text."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass
class Table:
    """Rows under column names. The ``strong`` cells, as (row, column), stand out.

    One with a ``name`` is also saved as tables/NAME.tex and tables/NAME.csv. With ``totals``, its last row sums up.
    """

    columns: Sequence[str]
    rows: Sequence[Sequence[Any]]
    caption: str = ""
    strong: Collection[tuple[int, int]] = ()
    name: str | None = None
    totals: bool = False


@dataclass
class Plot:
    """A figure, which is also saved as figures/NAME.svg."""

    name: str
    figure: "Figure"
    caption: str = ""


@dataclass
class Listing:
    """Text in a fixed width, folded away under its title."""

    title: str
    text: str


@dataclass
class Section:
    """A heading over paragraphs (strings), tables, plots and listings."""

    title: str
    blocks: Sequence[str | Table | Plot | Listing]
