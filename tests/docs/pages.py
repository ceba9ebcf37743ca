"""The docs, read as CommonMark: their blocks, inline code, links and headings."""

import re
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [
    path.relative_to(ROOT).as_posix()
    for pattern in ("*.md", "examples/**/README.md", "docs/**/*.md")
    for path in sorted(ROOT.glob(pattern))
]


def tokens(page):
    """A page's tokens in reading order, with the inline ones after their paragraph's or cell's."""
    for token in MarkdownIt().enable("table").parse((ROOT / page).read_text("utf-8")):
        yield token
        yield from token.children or ()


def links(page):
    """Where the page's links and pictures lead."""
    return [token.attrs[key] for token in tokens(page) for key in ("href", "src") if key in token.attrs]


@cache
def anchors(page):
    """The anchor that GitHub gives each heading."""
    found = list(tokens(page))
    titles = [found[place + 1].content for place, token in enumerate(found) if token.type == "heading_open"]
    return [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
