"""English noun phrases, in the forms that a gloss needs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


@dataclass(frozen=True)
class Noun:
    """`stem` takes the article and the plural, and `tail` follows it. With no stem, the tail is a
    list of segments.

    `head` is the plainest noun that covers it, and `title` its part in a constraint's name.
    If the tail leaves some segments out, `but` names them.

    >>> noun = Noun("obstruent", " other than /s/")
    >>> noun.one, noun.qualified("word-final").many
    ('an obstruent other than /s/', 'word-final obstruents other than /s/')
    """

    stem: str
    tail: str = ""
    head: str = "segment"
    title: str = ""
    adjectives: tuple[str, ...] = ()
    but: Noun | None = None

    @property
    def bare(self) -> str:
        return " ".join([*self.adjectives, self.stem + self.tail])

    @property
    def one(self) -> str:
        if not self.stem:
            return self.bare
        return f"{'an' if re.match(r'(?!uv|uni)[aeiou]', self.bare) else 'a'} {self.bare}"

    @property
    def many(self) -> str:
        if not self.stem:
            return self.bare.replace(" or ", " and ")
        plural = re.sub(r"(?<=\w)(?=,| or |$)", "s", self.stem).replace(" or ", " and ")
        return replace(self, stem=plural).bare

    def qualified(self, adjective: str) -> Noun:
        return replace(self, adjectives=(adjective, *self.adjectives))

    def counted(self, number: int) -> str:
        """Such as `two vowels`, or `two of /p/, /t/ and /k/`."""
        return f"{in_words(number)} {self.many if self.stem else 'of ' + self.many}"


def in_words(number: int) -> str:
    return _NUMBERS[number] if number < len(_NUMBERS) else str(number)


def joined(items: Sequence[str], last: str = "or") -> str:
    """
    >>> joined(["a", "b", "c"], "and")
    'a, b and c'
    """
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def titled(words: str) -> str:
    """
    >>> titled("non-high vowel"), titled("[-ATR]")
    ('NonHighVowel', 'NonATR')
    """
    pieces = re.findall(r"[^\W_]+", words.replace("[-", "non "))
    return "".join(piece[0].upper() + piece[1:] for piece in pieces)
