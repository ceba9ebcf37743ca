from xml.etree import ElementTree

from rich.console import Console

import cogagent
from cogagent.experiments.watch import picture, print_table
from cogagent.reports.blocks import Listing, Plot, Section, Table
from cogagent.reports.plots import panels
from tests import toys

NASTY = "<script>alert(1)</script> $\\bad{$ [bold]\x1b[2J"


def test_users_text_stays_text_in_the_page_the_figures_and_the_terminal(tmp_path):
    def sections(result):
        figure, (plot,) = panels()
        plot.set_title(NASTY)
        blocks = [NASTY, Table([NASTY], [[NASTY]], NASTY), Plot("../own", figure, NASTY), Listing(NASTY, NASTY)]
        blocks.append(Table(["a", "b"], [["[1]", "=x"], ["\\input{/a} 5%", "1 ± 2"]], strong={(1, 1)}, name="../own"))
        yield Section(NASTY, blocks)

    cogagent.register("world", "nasty", toys.Lights)
    cogagent.register("report", "nasty", sections)
    cogagent.run({"about": NASTY, "world": "nasty", "policy": "random", "budget": {"train": 1}}, out=tmp_path)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "<script" not in page
    assert page.count("&lt;script&gt;") >= 10
    assert "<script>alert(1)</script> $\\bad{$" in "".join(
        ElementTree.parse(tmp_path / "figures/.._own.svg").getroot().itertext()
    )

    assert (tmp_path / "tables/.._own.csv").read_text(encoding="utf-8").splitlines()[1] == "[1],'=x"
    lines = [r"{}[1] & =x \\", r"\textbackslash{}input\{/a\} 5\% & \textbf{1 $\pm$ 2} \\"]
    assert "\n".join(lines) in (tmp_path / "tables/.._own.tex").read_text(encoding="utf-8")

    row = dict.fromkeys(("condition", "seed", "phase", "episode", "step", "frame", "choice"), NASTY)
    console = Console(width=300)
    with console.capture() as shown:
        console.print(picture(row | {"cues": [NASTY], "priors": {NASTY: 1.0}, "notes": {NASTY: [NASTY]}}))
    assert "[bold]?[2J" in shown.get()
    assert "\x1b[2J" not in shown.get()


def test_a_table_that_is_too_wide_is_printed_on_its_side(capsys):
    for count, first in ((3, ["condition", "metric_0", "metric_1", "metric_2"]), (30, ["condition", "agent"])):
        print_table(["condition", *(f"metric_{n}" for n in range(count))], [["agent", *range(count)]])
        assert capsys.readouterr().out.strip().splitlines()[0].split() == first
