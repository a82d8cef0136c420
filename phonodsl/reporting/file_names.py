"""From the names of models to the names of their files."""

import re
from collections.abc import Sequence


def file_stems(names: Sequence[str]) -> dict[str, str]:
    """Names that any file system takes, and that differ even where it ignores case."""
    stems = [re.sub(r"[\W_]+", "-", name.lower())[:50].strip("-") for name in names]
    if len(set(stems)) < len(stems) or not all(stems):
        stems = [f"{number}-{stem}".rstrip("-") for number, stem in enumerate(stems, 1)]
    return dict(zip(names, stems, strict=True))
