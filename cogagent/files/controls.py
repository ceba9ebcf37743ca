"""Keeps the control codes in users', games' and servers' text away from a terminal or an XML file."""

import re

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]")
"""All but the tab and the line feed, with the marks that reverse the direction of text and those that XML forbids."""


def without_controls(text: str, mark: str = "?") -> str:
    """The text with ``mark`` in place of each code."""
    return _CONTROLS.sub(mark, text)
