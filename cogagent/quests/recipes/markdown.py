"""Turns the Markdown pages of the public-domain recipes into JSON Lines, as they are downloaded."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

from cogagent.errors import CogagentError
from cogagent.quests.recipes.reading import Written

MAX_LINE = 2000
"""Only so many characters of a line are read."""

_TITLE = re.compile(r"^title:[ \t]*(['\"]?)(.*?)\1[ \t]*$", re.MULTILINE | re.IGNORECASE)
_HEADING = re.compile(r"(#+)\s*(.*)")
_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)])\s+(.*)")
_PICTURE = re.compile(r"!\[[^\]]*\]\([^)]*\)")
_LINK = re.compile(r"\[([^\]]*)\]\([^)]*\)")
_SECTIONS = {"ingredients": "ingredient", "instructions": "direction|instruction|method|preparation|steps"}


def to_json_lines(pages: Mapping[str, bytes]) -> bytes:
    """A line for each page that lists ingredients, in order of name."""
    recipes = [read_page(page.decode("utf-8-sig", "replace"), Path(name).stem) for name, page in sorted(pages.items())]
    lines = [json.dumps(recipe._asdict(), ensure_ascii=False) for recipe in recipes if recipe.ingredients]
    if not lines:
        raise CogagentError("the download holds no recipes; nothing was stored")
    return "\n".join([*lines, ""]).encode()


def read_page(text: str, name: str) -> Written:
    """The title in the front matter, and the list items under the headings for ingredients and directions."""
    items: dict[str, list[str]] = {section: [] for section in _SECTIONS}
    section, depth, lines = None, 0, [line[:MAX_LINE] for line in text.splitlines()]
    for line in lines:
        if heading := _HEADING.match(line):
            named = next((key for key, words in _SECTIONS.items() if re.search(words, heading[2].lower())), None)
            if named or len(heading[1]) <= depth:
                section, depth = named, depth if named and named == section else len(heading[1])
        elif section and (item := _ITEM.match(line)):
            items[section].append(_LINK.sub(r"\1", _PICTURE.sub("", item[1])).replace("*", "").strip())
    title = _TITLE.search("\n".join(lines))
    return Written(title[2] if title else name, items["ingredients"], items["instructions"])
