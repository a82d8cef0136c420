"""Gross phonotactic violation (Gorman 2013): a word is good if its parts are attested."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from phonodsl.errors import PhonodslError
from phonodsl.models.backends.backend import Arrays, LexiconBackend, code_of
from phonodsl.models.backends.runs import owners
from phonodsl.models.backends.settings import BackendSettings
from phonodsl.phonology.inventory import Inventory, SegmentSet
from phonodsl.phonology.syllables import vowels_of, word_part
from phonodsl.phonology.words import Words
from phonodsl.reporter import option
from phonodsl.settings import setting


@dataclass(frozen=True, kw_only=True)
class GrossSettings(BackendSettings):
    """Gross status: a form is good if it, or its onset and rime, are attested."""

    unit: str = setting(
        str,
        "auto",
        "What must be attested. auto takes onset-rime if most training words have a vowel.",
        choices=("auto", "form", "onset-rime"),
    )
    vowels: str | None = setting(
        str,
        None,
        "The vowels, separated by spaces. Default: by the features, or else by the symbols.",
        needs=("unit", "auto", "onset-rime"),
    )


class GrossStatus(LexiconBackend[GrossSettings]):
    """The array `vowels` holds the codes that divide words, and is empty if forms stay whole."""

    settings_class = GrossSettings
    gives_verdicts = True

    @classmethod
    def learn(
        cls, words: Words, inventory: Inventory, settings: GrossSettings, seed: int
    ) -> Arrays:
        vowels = np.array(_vowel_codes(inventory, settings.vowels), dtype=np.int32)
        with_vowel = len(np.unique(owners(words.lengths)[np.isin(words.codes, vowels)]))
        if settings.unit == "onset-rime" and not with_vowel:
            raise PhonodslError(
                "No training word has a vowel, so none has an onset and a rime. "
                f"Name the vowels, as in {option('vowels', 'a i u')}, or give {option('features')} "
                "with [syllabic]."
            )
        if settings.unit == "form" or (settings.unit == "auto" and with_vowel <= len(words) / 2):
            vowels = vowels[:0]
        return super().learn(words, inventory, settings, seed) | {"vowels": vowels}

    def check(self) -> None:
        super().check()
        if not np.isin(
            self.expect("vowels", np.int32, None), range(len(self.inventory.segments))
        ).all():
            raise ValueError("it has vowels outside its inventory")

    @property
    def vowels(self) -> SegmentSet:
        """The segments taken as vowels: none, if whole forms must be attested."""
        return frozenset(self.inventory.segments[code] for code in self.arrays["vowels"].tolist())

    def _predict(self, words: Words) -> Arrays:
        found = {
            name: np.array([form in self._attested[name] for form in forms], dtype=bool)
            for name, forms in self._parts(words).items()
        }
        accepted = np.logical_and.reduce(list(found.values()))
        table: Arrays = {"wellformedness": accepted.astype(float), "accepted": accepted}
        if self.vowels:
            table.update({f"{name}_attested": column for name, column in found.items()})
        return table

    def _parts(self, words: Words) -> dict[str, Sequence[str]]:
        if not self.vowels:
            return {"form": words.forms}
        return {
            part: word_part(words, self.inventory, part, self.vowels).forms
            for part in ("onset", "rime")
        }

    @cached_property
    def _attested(self) -> dict[str, frozenset[str]]:
        spelled = Words.from_codes(
            self.lexicon.codes, self.lexicon.lengths, self.inventory.segments
        )
        return {name: frozenset(forms) for name, forms in self._parts(spelled).items()}


def _vowel_codes(inventory: Inventory, listed: str | None) -> list[int]:
    if listed is None:
        return sorted(inventory.codes[vowel] for vowel in vowels_of(inventory))
    return sorted({code_of(name, inventory) for name in listed.split()})
