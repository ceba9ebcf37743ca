"""Turns a picture's file into a square of pixels."""

import io
import warnings
from xml.parsers import expat

import numpy as np
import resvg_py
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from cogagent.errors import InputError

Pixels = NDArray[np.uint8]
"""Rows, columns and RGB, for one picture or behind an axis of many."""

SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp", ".tif", ".tiff", ".svg")
MAX_BYTES = 50_000_000
MAX_PIXELS = 80_000_000
MAX_SVG_DEPTH = 200
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF")


def decode(content: bytes, size: int, svg: bool = False) -> Pixels:
    """The picture upright, fitted into a white square. An ``InputError`` says why it cannot be."""
    try:
        if svg:
            _check_depth(drawing := content.decode("utf-8-sig"))
            content = resvg_py.svg_to_bytes(drawing, width=size, height=size, dpi=96, skip_system_fonts=True)
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(content), formats=_FORMATS) as picture:
            if picture.width * picture.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            picture.draft("RGB", (2 * size, 2 * size))
            pixels = _squared(ImageOps.exif_transpose(picture), size)
    except Image.DecompressionBombError as error:
        raise InputError(f"more than the limit of {MAX_PIXELS / 1e6:g} megapixels") from error
    except UnidentifiedImageError as error:
        raise InputError("not a picture") from error
    except Exception as error:  # Pillow meets damaged data with errors of many kinds.
        raise InputError(f"unreadable: {error}") from error
    if pixels.min() == 255:
        raise InputError("it is blank")
    return pixels


def _check_depth(drawing: str) -> None:
    """The renderer recurses, and would crash the process."""
    depth = 0

    def move(by: int) -> None:
        nonlocal depth
        if (depth := depth + by) > MAX_SVG_DEPTH:
            raise InputError(f"nested deeper than the limit of {MAX_SVG_DEPTH} levels")

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = lambda *_: move(1), lambda _: move(-1)
    parser.Parse(drawing, True)


def _squared(picture: Image.Image, size: int) -> Pixels:
    if picture.mode.startswith("I;16"):  # Pillow would clip these values to 255, not scale them.
        picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    scale = size / max(picture.size)
    width, height = (max(1, round(side * scale)) for side in picture.size)
    fitted = picture.convert("RGBA").resize((width, height), Image.Resampling.BICUBIC, reducing_gap=3)
    square = Image.new("RGB", (size, size), "white")
    square.paste(fitted, ((size - width) // 2, (size - height) // 2), fitted)
    return np.asarray(square)


def png(pixels: Pixels) -> bytes:
    """A picture as the bytes of a PNG file."""
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG")
    return file.getvalue()
