"""Syllables and morphemes in random grammars, against an oracle written with `re` and loops."""

import itertools
import math
import random
import re

import numpy as np
import pytest

import phonodsl
from phonodsl.engine.compiler import compile_grammar
from phonodsl.engine.marked_sums import MarkedExact
from phonodsl.engine.matcher import Matcher
from phonodsl.engine.summation import compiled_parts, exact_sums
from phonodsl.phonology.encoding import encode
from phonodsl.phonology.structure import syllabified
from phonodsl.tables.corpora import as_corpus

SEGMENTS = "stai"
NUCLEI = {
    "{a, i}": "[ai]",
    "{a, i, a i}": "a|i|ai",
    "{a, i} {a, i}*": "[ai]+",
    "{i a, a t i}": "ia|ati",
}
ONSETS = {
    "{s, t}*": "[st]*",
    "s* t": "s*t",
    "{s, t}": "[st]",
    "{t, s t (i)}": "t|sti?",
    "(s) (t) (s)": "s?t?s?",
    "{t t, i}": "tt|i",
}
HEAVY = {"": "....", "{coda, i i}": "C|i.i", "nucleus nucleus": ".[HLG].G"}
ROLES = {"onset": "O", "nucleus": "HLG", "coda": "C", "heavy": "H", "light": "L"}
ROOTS = ("first", "last", '"√" else first')


def syllables_of(word, nucleus, onset, heavy):
    """Each segment's role, as a letter, and the places where syllables begin or end."""
    nuclei, at = [], 0
    while at < len(word):
        ends = [end for end in range(at + 1, len(word) + 1) if re.fullmatch(nucleus, word[at:end])]
        nuclei += [(at, max(ends))] if ends else []
        at = max(ends, default=at + 1)
    edges = [0]
    for (_, after), (before, _) in itertools.pairwise(nuclei):
        starts = [at for at in range(after, before) if re.fullmatch(onset, word[at:before])]
        edges.append(min(starts, default=before))
    edges.append(len(word))
    roles = ["O"] * len(word)
    for (start, end), close in zip(nuclei, edges[1:], strict=False):
        roles[start:close] = "L" + "G" * (end - start - 1) + "C" * (close - end)
        if re.search(heavy, "".join(word[at] + roles[at] for at in range(start, close))):
            roles[start] = "H"
    return roles, set(edges)


def random_set(chance):
    some, role = chance.sample(SEGMENTS, chance.randint(1, 3)), chance.choice(list(ROLES))
    listed = "{" + ", ".join(some) + "}"
    return chance.choice(
        [
            (listed, lambda s, r: s in some),
            (role, lambda s, r: r in ROLES[role]),
            (f"[{role}, {some[0]}]", lambda s, r: s == some[0] and r in ROLES[role]),
            (f"{listed} except {role}", lambda s, r: s in some and r not in ROLES[role]),
            (f"{{{role}, {some[0]}}}", lambda s, r: s == some[0] or r in ROLES[role]),
        ]
    )


def random_constraint(chance, number, morphemes):
    """Its lines, and (required, steps, domain, tier), where a step is (test, how often)."""
    texts, steps = [], []
    size = chance.randint(1, 4)
    for at in range(size):
        mark = chance.choice(["", "", "", "", ".", "#", "+" if morphemes else "."])
        text, test = (mark, mark) if mark else random_set(chance)
        often = chance.choice("111?*") if at else "1"
        texts.append({"1": text, "?": f"({text})", "*": f"{{{text}}}*"}[often])
        steps.append((test, often))
    domain = chance.choice([None, None, "syllable", *(["morpheme", "root"] if morphemes else [])])
    tier_text, tier = random_set(chance) if chance.random() < 0.3 else (None, lambda s, r: True)
    required = chance.random() < 0.2
    line = ("require " if required else "*") + " ".join(texts)
    line += f" within {domain}" if domain else ""
    line += f" on T{number}\ntier T{number} = {tier_text}" if tier_text else ""
    return line, (required, steps, domain, tier)


def count(constraint, word, roles, edges, roots):
    required, steps, domain, tier = constraint
    cuts = {None: set(), "syllable": edges["."]}.get(domain, edges["+"])
    total = 0
    for start, end in list(itertools.pairwise(sorted({0, len(word), *cuts}))) or [(0, 0)]:
        if domain == "root" and word and start not in roots:
            continue
        seen = [at for at in range(start, end) if tier(word[at], roles[at])]
        line = ["#", *seen, "#"]
        bounds = itertools.pairwise([start - 1, *seen, end])
        gaps = [set(), *(set(range(left + 1, right + 1)) for left, right in bounds), set()]

        def move(test, places, line=line, gaps=gaps):
            if test in (".", "+"):
                return {at for at in places if gaps[at] & edges[test]}
            ahead = [(at + 1, line[at]) for at in places if at < len(line)]
            if test == "#":
                return {at for at, symbol in ahead if symbol == "#"}
            return {at for at, k in ahead if k != "#" and test(word[k], roles[k])}

        places = set(range(len(line) + 1))
        for test, often in steps:
            if often == "1":
                places = move(test, places)
            for _ in range({"1": 0, "?": 1, "*": len(line)}[often]):
                places = places | move(test, places)
        total += not places if required else len(places)
    return total


def written_words(longest, root):
    """Every word of up to `longest` symbols, in the one spelling that the grammar has for it."""
    morpheme = f"[{SEGMENTS}]+"
    shape = {
        None: morpheme,
        "first": rf"{morpheme}(\+{morpheme})*",
        "last": rf"({morpheme}(\+{morpheme})*)?√{morpheme}",
    }.get(root, rf"(?=.*√)√?{morpheme}([+√]{morpheme})*")
    symbols = SEGMENTS + {None: "", "first": "+"}.get(root, "+√")
    strings = ("".join(s) for n in range(longest + 1) for s in itertools.product(symbols, repeat=n))
    return [string for string in strings if not string or re.fullmatch(shape, string)]


@pytest.mark.filterwarnings("ignore::phonodsl.PhonodslWarning")
@pytest.mark.parametrize("seed", range(36))
def test_random_grammar(seed):
    chance = random.Random(seed)
    nucleus, onset, heavy = (chance.choice(list(each)) for each in (NUCLEI, ONSETS, HEAVY))
    root = ROOTS[seed // 2 % 3] if seed % 2 else None
    lines, constraints = zip(*(random_constraint(chance, n, root) for n in range(4)), strict=True)
    text = f"inventory s t a i\nsyllable nucleus = {nucleus}\nsyllable onset = {onset}\n"
    text += f"syllable heavy = {heavy}\n" if heavy else ""
    text += f'boundary morpheme = "+"\nboundary root = {root}\n' if root else ""
    spec = phonodsl.parse(text + "\n".join(lines)).spec
    short = written_words(5, root)
    longer = ["".join(chance.choices(short[1:], k=3)) for _ in range(150)]
    if root == "last":
        longer = [re.sub(r"^\+", "", re.sub("√(?=.*√)", "+", string)) for string in longer]
    strings = short + [string for string in longer if not re.search("[+√]{2}", string)]

    expected, dotted = [], []
    for string in strings:
        word = re.sub("[+√]", "", string)
        marks = [(len(re.sub("[+√]", "", string[:at])), s) for at, s in enumerate(string)]
        roles, dots = syllables_of(word, NUCLEI[nucleus], ONSETS[onset], HEAVY[heavy])
        edges = {".": dots, "+": {at for at, symbol in marks if symbol in "+√" and at}}
        roots = {at for at, symbol in marks if symbol == "√"} or {0}
        expected.append([count(each, word, roles, edges, roots) for each in constraints])
        dotted.append(".".join(word[a:b] for a, b in itertools.pairwise(sorted(dots))))

    words = encode(as_corpus([string or "∅" for string in strings]), spec.inventory)
    assert [re.sub("[ +√∅]", "", form) for form in syllabified(spec.inventory, words)] == dotted
    matcher = Matcher(spec.inventory, spec.constraints)
    assert matcher.counts(words).tolist() == expected
    for row in (0, *chance.sample(range(len(strings)), 10)):
        places = matcher.places(words.take(np.array([row])).codes)
        assert list(map(len, places)) == expected[row]

    weights = np.array([0.3, 0.7, 1.1, 0.5])
    penalties = np.array(expected) @ weights
    parts = compiled_parts(spec.inventory, spec.constraints)
    if all(parts):
        automaton = compile_grammar(spec.inventory, spec.constraints)
        arcs = automaton.penalties(weights)
        for string, penalty in zip(strings[len(short) :], penalties[len(short) :], strict=True):
            state, total = 0, 0.0
            for code in map(spec.inventory.codes.get, string):
                state, total = automaton.successor[state, code], total + arcs[state, code]
            assert math.isclose(total + arcs[state, -1], penalty, abs_tol=1e-9)

    segments = spec.inventory.segments
    terms = np.linspace(0, 1, len(segments))
    tallies = [[*row, *map(s.count, segments)] for s, row in zip(short, expected, strict=False)]
    values = np.exp(-np.array(tallies) @ np.append(weights, terms))
    lengths = np.array(list(map(len, short)))
    z = np.bincount(lengths, values)
    chances = np.where(lengths == 5, values / z[5], 0)
    whole = exact_sums(spec.inventory, spec.constraints, parts)
    marked = MarkedExact(spec.inventory, spec.constraints, [None] * 4)
    for sums in whole, marked:
        distribution = sums.distribution(weights, terms)
        assert np.exp(distribution.log_normalisers(5)) == pytest.approx(z)
        likelihood = sums.likelihood(np.zeros(4, bool), np.eye(6)[5])
        assert likelihood(np.append(weights, terms))[1] == pytest.approx(chances @ tallies)
        drawn = distribution.draw(np.full(2000, 5), np.random.default_rng(0))
        shares = np.bincount(drawn, minlength=len(segments)) / 2000
        assert shares == pytest.approx((chances @ tallies)[4:], abs=0.12)
