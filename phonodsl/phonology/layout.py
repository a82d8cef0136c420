"""What a reader made of a file, as plain data."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PassedOver:
    """Lines that hold no word. `what` is a noun phrase that counts them, such as `2 comments`."""

    what: str
    lines: tuple[int, ...]


@dataclass(frozen=True)
class Layout:
    """`columns` names every column, and `words`, `counts` and `ratings` those that were read.

    A column that the file does not name is called by its number: `column2`. `changes` says what
    was done to the words, and `first` is the first of them. `chosen` is false where the file or
    the user left nothing to choose.
    """

    columns: tuple[str, ...]
    words: str
    first: str
    header_line: int | None = None
    counts: str | None = None
    ratings: str | None = None
    passed_over: tuple[PassedOver, ...] = ()
    changes: tuple[str, ...] = ()
    chosen: bool = False

    def described(self, first_split: str) -> str:
        """One sentence, given the first word's segments.

        >>> Layout(("column1", "column2"), "column2", "pa").described("p a")
        'read the words from column 2 of 2, with no header. The first word is: p a'
        """
        read = "read the words"
        if self.columns[1:]:
            read += f" from {self._named(self.words)}"
        for what, name in (("counts", self.counts), ("ratings", self.ratings)):
            if name:
                read += f" and the {what} from {self._named(name)}"
        if self.header_line:
            read += f", under the header on line {self.header_line}"
        elif self.columns[1:]:
            read += ", with no header"
        passed = [
            f"passed over {each.what} ({'from ' if each.lines[1:] else ''}line {each.lines[0]})"
            for each in self.passed_over
        ]
        return f"{'; '.join([read, *passed, *self.changes])}. The first word is: {first_split}"

    def _named(self, name: str) -> str:
        number = self.columns.index(name) + 1
        if self.header_line and name != f"column{number}":
            return f"the column '{name}'"
        return f"column {number} of {len(self.columns)}"


def passed_over(singular: str, plural: str, lines: list[int]) -> tuple[PassedOver, ...]:
    """An entry for these lines, if there are any."""
    what = singular if len(lines) == 1 else f"{len(lines):,} {plural}"
    return (PassedOver(what, tuple(lines)),) if lines else ()
