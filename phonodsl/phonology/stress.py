"""Words with their stress set aside, however it is written."""

from collections.abc import Iterable
from dataclasses import replace

from phonodsl.phonology import arpabet
from phonodsl.phonology.corpus import Corpus, tidy_forms
from phonodsl.phonology.feature_names import standard_name
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.syllables import vowels_of

_MARKS = str.maketrans("", "", "ˈˌ")


def unmarked(segment: str) -> str:
    """
    >>> unmarked("AH1"), unmarked("ˈa"), unmarked("a1")
    ('AH', 'a', 'a1')
    """
    return (
        segment.rstrip("012") if segment in arpabet.VOWELS else segment.translate(_MARKS) or segment
    )


class Stressless:
    """Spells words alike if they differ only in stress, by its marks or by its features."""

    def __init__(self, inventory: Inventory):
        self._inventory = inventory
        stress = [standard_name(each) in ("stress", "primary") for each in inventory.features]
        vowels = vowels_of(inventory) if any(stress) and not all(stress) else frozenset()
        alike: dict[str, str] = {}
        self._plain = {segment: unmarked(segment) for segment in inventory.segments}
        for segment, row in zip(inventory.segments, inventory.values, strict=False):
            if segment in vowels and self._plain[segment] == segment:
                others = "".join(v for v, skip in zip(row, stress, strict=True) if not skip)
                self._plain[segment] = alike.setdefault(others, segment)

    def spell(self, forms: Iterable[str]) -> list[str]:
        """`forms` are in the inventory's segments, with spaces."""
        return [" ".join(self._plain.get(each, each) for each in form.split(" ")) for form in forms]

    def readable(self, corpus: Corpus) -> tuple[Corpus, Inventory]:
        """The corpus, and an inventory that reads it whether or not either of them marks stress."""
        known = self._inventory.codes
        bases = {unmarked(name): self._inventory.segments[code] for name, code in known.items()}
        spellings = [
            *bases,
            *(vowel for vowel in sorted(arpabet.VOWELS) if unmarked(vowel) in bases),
        ]
        aliases = {each: bases[unmarked(each)] for each in spellings if each not in known}
        forms = tidy_forms([form.translate(_MARKS) or form for form in corpus.forms])
        inventory = replace(self._inventory, aliases={**self._inventory.aliases, **aliases})
        return replace(corpus, forms=forms), inventory
