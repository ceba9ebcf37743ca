"""The pictures of a run: how many phrases had one, and the activation maps of the chosen commands."""

import base64
import io
import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure
from numpy.typing import NDArray
from PIL import Image

from cogagent import data
from cogagent.experiments.result import Result
from cogagent.reports.blocks import Listing, Plot, Section, Table

TILE, GAP, ABOVE, BELOW = 64, 12, 20, 26
"""A picture's side in a figure, the space between commands, and that for the labels above and below."""
ACROSS = 3
PAIRS = 2
MAX_COMMANDS = 60
MAX_UNMATCHED = 200

Row = Mapping[str, Any]


def sections(result: Result) -> Iterator[Section]:
    """Nothing for a run whose policies saw no pictures."""
    lines: dict[str, list[Row]] = {}
    for line in result.episodes:
        if "phrases" in line:
            lines.setdefault(line["condition"], []).append(line)
    if lines:
        yield Section("Pictures", list(_counts(lines)))
    mapped = {name: [line for line in own if line.get("activations")] for name, own in lines.items()}
    if maps := [block for name, own in mapped.items() if own for block in _maps(name, own)]:
        about = (
            "Under each chosen command are the pictures that added most to its probability. Beside each is its map, "
            "which is red where the picture raised that probability. Each map has its own scale."
        )
        yield Section("Activation maps", [about, *maps])


def _counts(lines: Mapping[str, Sequence[Row]]) -> Iterator[Table | Listing]:
    rows, listings = [], []
    for name, own in lines.items():
        unmatched = Counter(phrase for line in own for phrase in line["unmatched"])
        phrases = sum(line["phrases"] for line in own)
        rows.append([name, f"{phrases:,}", f"{unmatched.total():,}", f"{unmatched.total() / max(1, phrases):.0%}"])
        if unmatched:
            listed = (f"{count:6,}  {phrase}" for phrase, count in unmatched.most_common(MAX_UNMATCHED))
            listings.append(Listing(f"{name}: {len(unmatched):,} different phrases had no picture", "\n".join(listed)))
    caption = "A phrase is counted once in each episode that has it. One with no good match gets no picture."
    yield Table(("condition", "phrases", "without a picture", "share"), rows, caption)
    yield from listings


def _maps(name: str, lines: Sequence[Row]) -> Iterator[Plot | Listing]:
    """Of the first traced test episode, or else of the first traced one."""
    line = next((line for line in lines if line["phase"] == "test"), lines[0])
    chosen, pictures = line["activations"][:MAX_COMMANDS], line["pictures"]
    width, height = 2 * PAIRS * TILE + GAP, ABOVE + TILE + BELOW
    sheet = np.full((-(-len(chosen) // ACROSS) * height, ACROSS * width, 3), 255, np.uint8)
    figure = Figure((9.6, 9.6 * sheet.shape[0] / sheet.shape[1]))
    axes = figure.add_axes((0, 0, 1, 1))
    for number, step in enumerate(chosen):
        top, left = number // ACROSS * height + ABOVE, number % ACROSS * width
        axes.text(left, top - 4, textwrap.shorten(f"{step['step'] + 1}. {step['command']}", 52), size=8, weight="bold")
        for at, each in zip(range(left, left + 2 * PAIRS * TILE, 2 * TILE), step["maps"], strict=False):
            sheet[top : top + TILE, at : at + 2 * TILE] = _pair(pictures[each["picture"]]["png"], each["regions"])
            axes.text(at, top + TILE + 2, textwrap.fill(each["phrase"], 26, max_lines=2), size=7, va="top")
    axes.imshow(sheet, interpolation="none")
    axes.set_axis_off()
    caption = f"{name}: {line['phase']} episode {line['episode']}. A command is shown the first time that it is chosen."
    yield Plot(f"activations-{name}", figure, caption)
    shown = {each["phrase"]: pictures[each["picture"]] for step in chosen for each in step["maps"]}
    credits = [f"{phrase} -> {own['caption']}: {own['credit']}" for phrase, own in shown.items()]
    if any(str(data.path_of("mulberry")) in line for line in credits):
        credits.insert(0, f"From the {data.data_sets()['mulberry']['about']}.")
    yield Listing(f"{name}: each phrase's caption, and where its picture is from", "\n".join(credits))


def _pair(png: str, regions: Sequence[Sequence[float]]) -> NDArray[np.uint8]:
    """A picture, and a grey copy with its map over it."""
    picture = Image.open(io.BytesIO(base64.b64decode(png)), formats=["PNG"]).convert("RGB").resize((TILE, TILE))
    grid = Image.fromarray(np.array(regions, np.float32) / 100)
    heat = np.asarray(grid.resize((TILE, TILE), Image.Resampling.BILINEAR))
    overlay = np.asarray(picture.convert("L"))[..., None] * colormaps["YlOrRd"](heat)[..., :3]
    return np.hstack([np.asarray(picture), overlay.astype(np.uint8)])
