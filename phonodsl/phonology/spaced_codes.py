"""The codes of a long text's spaced symbols, found without making a string of each."""

from collections.abc import Mapping

import numpy as np

from phonodsl.phonology.arrays import Ints

_SPACE, _LINE_BREAK = map(ord, " \n")


def spaced_codes(text: str, codes: Mapping[str, int], unknown: int) -> Ints:
    r"""Spaces and line breaks part the symbols, and each line break is a symbol too.

    >>> spaced_codes("ts a\nt sa\n", {"a": 0, "t": 1, "ts": 2, "\n": 3}, -1).tolist()
    [2, 0, 3, 1, -1, 3]
    """
    points = np.frombuffer(f" {text} ".encode("utf-32-le", "surrogatepass"), np.uint32)
    inside = (points != _SPACE) & (points != _LINE_BREAK)
    places = np.flatnonzero((points[1:] == _LINE_BREAK) | inside[1:] & ~inside[:-1]) + 1
    numbers, moves, found = _trie(codes, unknown)
    letters = numbers.take(points, mode="clip")

    # All symbols are read together, a letter at a time, and most end after the first.
    nodes = moves[1].take(letters.take(places))
    going = np.flatnonzero((inside[:-1] & inside[1:]).take(places))
    places = places[going] + 1
    while len(going):
        nodes[going] = moves[nodes[going], letters[places]]
        more = inside[places + 1] & (nodes[going] > 0)
        going, places = going[more], places[more] + 1
    return found.take(nodes)


def _trie(codes: Mapping[str, int], unknown: int) -> tuple[Ints, Ints, Ints]:
    """Each letter's number, the node that it leads to from each node, and each node's code.

    Node 1 is the start. Letter 0 is any that no symbol has, and node 0 is any dead end.
    """
    alphabet = sorted({ord(letter) for symbol in codes for letter in symbol})
    numbers = np.zeros(alphabet[-1] + 2, dtype=np.intp)
    numbers[alphabet] = np.arange(1, len(alphabet) + 1)
    prefixes = sorted({symbol[:end] for symbol in codes for end in range(len(symbol) + 1)})
    nodes = {prefix: node for node, prefix in enumerate(prefixes, 1)}
    moves = np.zeros((len(nodes) + 1, len(alphabet) + 1), dtype=np.int32)
    for prefix in prefixes[1:]:
        moves[nodes[prefix[:-1]], numbers[ord(prefix[-1])]] = nodes[prefix]
    found = [unknown, *(codes.get(prefix, unknown) for prefix in prefixes)]
    return numbers, moves, np.array(found, dtype=np.int16)
