"""The dots and boundaries in written words, where a grammar has syllables or morphemes."""

import re
from dataclasses import replace

import numpy as np

from phonodsl.phonology.arrays import Bools, Ints
from phonodsl.phonology.corpus import Corpus
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.structure import END, SYLLABLE_EDGE, Structure, syllabified
from phonodsl.phonology.words import Words
from phonodsl.reporter import note


def as_written(inventory: Inventory) -> Inventory:
    """An inventory with no structure, in which every mark that words may have is a segment."""
    dot = (SYLLABLE_EDGE,) if inventory.syllables else ()
    return replace(
        inventory,
        segments=(*inventory.segments, *dot),
        features=(),
        values=(),
        syllables=None,
        boundaries=(),
        root=None,
    )


def with_marks_apart(corpus: Corpus, inventory: Inventory) -> Corpus:
    """Spaced words with a space around each mark that touches a segment, as in `p a.t a+ k i`."""
    codes = as_written(inventory).codes
    marks = [each for each, code in codes.items() if code >= len(inventory.everything)]
    mark = re.compile(f"({'|'.join(map(re.escape, sorted(marks, key=len, reverse=True)))})")
    apart = {}
    for symbol in set(" ".join(corpus.forms).split(" ")) - codes.keys():
        pieces = list(filter(None, mark.split(symbol)))
        if len(pieces) > 1:
            apart[symbol] = " ".join(pieces)
    if not apart:
        return corpus
    forms = [" ".join(apart.get(each, each) for each in form.split(" ")) for form in corpus.forms]
    return replace(corpus, forms=forms)


def with_plain_marks(words: Words, inventory: Inventory, source: str) -> Words:
    """Words in the codes of `as_written`, in the one spelling that the grammar has for each.

    Dots go. A boundary stays only between two segments, once. If roots are marked, every word has
    a mark.
    """
    real = len(inventory.everything)
    if words.codes.max(initial=0) < real and not inventory.root_mark:
        return words
    segments = np.flatnonzero(words.codes < real)
    owners = np.arange(len(words)).repeat(words.lengths)[segments]
    first = np.diff(owners, prepend=-1) > 0
    since = np.where(first, words.starts[owners], np.roll(segments, 1))

    def follows(code: int) -> Bools:
        running = np.append(0, np.cumsum(words.codes == code))
        return running[segments] > running[since]

    before = np.full(len(segments), END)
    if inventory.boundaries:
        before[follows(real) & ~first] = real
    if inventory.root_mark:
        if inventory.root == "last":  # The mark is ours, and may be out of date.
            before[follows(real + 1) & ~first] = real
        else:
            before[follows(real + 1)] = real + 1
        before[_unmarked_roots(inventory, owners, first, before)] = real + 1
    marked = np.flatnonzero(before != END)
    codes = np.insert(words.codes[segments], marked, before[marked])
    lengths = np.bincount(np.append(owners, owners[marked]), minlength=len(words))
    spelled = Words.from_codes(codes, lengths, inventory.segments)
    plain = replace(words, forms=spelled.forms, codes=codes, lengths=lengths)
    if inventory.syllables:
        _tell_of_dots(words, plain, follows(len(inventory.segments)) & ~first, inventory, source)
    return plain


def _unmarked_roots(inventory: Inventory, owners: Ints, first: Bools, before: Ints) -> Ints:
    """The first segment of the root, in each word that has no mark."""
    if inventory.root == "marked or first":
        roots = np.flatnonzero(first)
    else:
        morphemes = np.flatnonzero(first | (before != END))
        roots = morphemes[np.diff(owners[morphemes], append=-1) != 0]
    return roots[~np.isin(owners[roots], owners[before == len(inventory.segments) - 1])]


def _tell_of_dots(
    written: Words, plain: Words, dots: Bools, inventory: Inventory, source: str
) -> None:
    if not dots.any():
        return
    structure = Structure.of(inventory, plain.codes, plain.lengths)
    segments = structure.codes != END
    owners = structure.words[segments]
    dotted = np.unique(owners[dots])
    differing = np.intersect1d(dotted, owners[dots != structure.breaks[segments]])
    if not len(differing):
        note(f"{source}: the dots agree with the grammar's syllables in all words that have them.")
        return
    first = differing[:1]
    note(
        f"{source}: the dots divide {len(differing):,} of the {len(dotted):,} words that have them "
        f"differently from the grammar, whose syllables are used. It reads "
        f"{written.forms[int(first[0])]} as {syllabified(inventory, plain.take(first))[0]}."
    )
