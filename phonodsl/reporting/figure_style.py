"""What all figures share: their style, their measures in points, and saving them repeatably."""

import io
import re
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from phonodsl.errors import PhonodslError
from phonodsl.files import make_folder, write_file
from phonodsl.render.blocks import text_of
from phonodsl.reporter import warn

# Okabe & Ito's colours, which colour-blind readers can tell apart. Shapes repeat the distinction.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
MARKERS = "o^sDvPX"
GREY = "#767676"
TEXT_SIZE = 8.5
POINTS_AN_INCH = 72

# DejaVu Sans comes with Matplotlib and has the whole IPA, so figures look the same everywhere.
_STYLE = {
    **{"font.family": "DejaVu Sans", "font.size": TEXT_SIZE, "text.parse_math": False},
    **{"axes.spines.top": False, "axes.spines.right": False, "axes.linewidth": 0.6},
    **{"axes.titlesize": 9.5, "axes.titleweight": "bold", "axes.titlelocation": "left"},
    **{"axes.titley": 1.0, "axes.formatter.useoffset": False, "legend.frameon": False},
    **{"xtick.major.width": 0.6, "ytick.major.width": 0.6, "text.hinting": "no_hinting"},
    **{"pdf.fonttype": 42, "svg.hashsalt": "phonodsl"},
}
_NO_DATES: dict[str, dict[str, Any]] = {
    "pdf": {"CreationDate": None},
    "svg": dict.fromkeys(("Date", "Creator", "Format", "Type")),
    "png": {},
}
_MISSING_GLYPH = re.compile(r"Glyph (\d+) .*missing from")


@contextmanager
def styled() -> Iterator[None]:
    """Our style in place of the user's own, and one warning for all missing glyphs."""
    with (
        warnings.catch_warnings(record=True, action="always") as caught,
        matplotlib.style.context(["default", _STYLE]),
    ):
        yield
    missing = set()
    for each in caught or ():
        if match := _MISSING_GLYPH.match(str(each.message)):
            missing.add(chr(int(match[1])))
        else:
            warnings.warn_explicit(each.message, each.category, each.filename, each.lineno)
    if missing:
        warn(f"The figures' font lacks {' '.join(sorted(missing))}, which will show as boxes.")


def blank(width: float, height: float) -> Figure:
    """Sizes are in points. Laying figures out by hand saves drawing each of them twice."""
    return Figure((width / POINTS_AN_INCH, height / POINTS_AN_INCH))


def panel(figure: Figure, left: float, bottom: float, width: float, height: float) -> Axes:
    across, up = figure.get_size_inches() * POINTS_AN_INCH
    return figure.add_axes((left / across, bottom / up, width / across, height / up))


def text_width(text: str, size: float = TEXT_SIZE) -> float:
    return size * sum(map(_advance, text))


def shortened(text: str, width: float, size: float = TEXT_SIZE) -> str:
    """The text on one line, cut to the width."""
    text = text_of(text)
    if text_width(text, size) <= width:
        return text
    text = text[: int(width)]
    while text and text_width(text + "…", size) > width:
        text = text[:-1]
    return text + "…"


def rendered(figure: Figure, format: str) -> bytes:
    if format not in _NO_DATES:
        raise PhonodslError(f"Unknown format {format!r}: choose pdf, svg or png.")
    buffer = io.BytesIO()
    with styled():
        figure.savefig(buffer, format=format, dpi=300, metadata=_NO_DATES[format])
    return buffer.getvalue()


def save_all(figures: Mapping[str, Figure], folder: Path, format: str) -> list[Path]:
    files = {folder / f"{name}.{format}": rendered(each, format) for name, each in figures.items()}
    make_folder(folder)
    for path, content in files.items():
        write_file(path, content)
    return list(files)


@cache
def _advance(character: str) -> float:
    """The width that a character adds to a line, at a size of 1."""
    font = FontProperties(family="DejaVu Sans", size=1)
    around, alone = (
        text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]
        for text in (f"n{character}n", "nn")
    )
    return around - alone
