"""The quicker ways that large jobs take, against the plain ones."""

import numpy as np
import pytest

import phonodsl
from phonodsl.engine.matcher import Matcher
from phonodsl.engine.moves import BlockMoves, SparseMoves
from phonodsl.models.weight_statistics import MAX_TESTED_CONSTRAINTS
from phonodsl.phonology.partition import numbered_rows
from phonodsl.phonology.words import Words


def test_many_constraints_count_as_each_does_alone():
    random = np.random.default_rng(0)
    sets = ["p", "a", "{p, t}", "{t, a, i}", "[]", "{i, #}", "{p, a}"]
    bans = {"*" + " ".join(random.choice(sets, random.integers(1, 6))) for _ in range(150)}
    others = ["*# p a", "*t #", "*a ... a", "require a", "*p (t) a"]
    grammar = phonodsl.parse("\n".join(["inventory p t a i", *sorted(bans | {*others})]))
    inventory, lengths = grammar.inventory, random.integers(0, 7, 300)
    words = Words.from_codes(random.integers(4, size=lengths.sum()), lengths, inventory.segments)
    alone = [Matcher(inventory, [each]).counts(words) for each in grammar.constraints]
    assert np.array_equal(grammar.matcher.counts(words), np.hstack(alone))


@pytest.mark.parametrize("block", [None, 1, 3, 64])
def test_moves_agree_with_a_full_matrix(block):
    random = np.random.default_rng(0)
    successor = random.integers(30, size=(7, 5), dtype=np.int32)[random.integers(7, size=30)]
    values, ahead, behind = random.random((30, 5)), *random.random((2, 4, 30))
    matrix = np.zeros((30, 30))
    np.add.at(matrix, (np.arange(30)[:, None], successor), values)
    groups = numbered_rows(successor)
    moves = BlockMoves(successor, groups, block) if block else SparseMoves(successor)
    moves.weigh(values)
    assert moves.forward(ahead[0]) == pytest.approx(ahead[0] @ matrix)
    assert moves.backward(behind[0]) == pytest.approx(matrix @ behind[0])
    wanted = (ahead[:, :, None] * behind[:, successor]).sum(axis=0)
    assert moves.meetings(ahead, behind) == pytest.approx(wanted)


def test_too_many_weights_to_test_are_refused_before_the_words_are_read():
    bans = [f"constraint C{number}: *p a" for number in range(MAX_TESTED_CONSTRAINTS + 1)]
    with pytest.raises(phonodsl.LimitError, match="at most 2,000 constraints"):
        phonodsl.parse("\n".join(["inventory p a", *bans])).weight_statistics(["x"])
