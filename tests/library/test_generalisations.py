"""Grammars against a second statement of what they say, over every short string."""

import re
from itertools import product

import phonodsl


def strings(segments, longest):
    return [" ".join(each) for n in range(1, longest + 1) for each in product(segments, repeat=n)]


def accepted(name, words):
    return phonodsl.load(name).score(words, reading="categorical").accepted.tolist()


def test_garawa_accepts_just_gordons_patterns(reference):
    rows = (reference / "stress/gordon2002_patterns.tsv").read_text(encoding="utf-8").splitlines()
    patterns = [row.split("\t")[1] for row in rows if row.startswith("Garawa\t")]
    words = strings("012", 8)
    assert len(patterns) == 8
    assert accepted("garawa-stress", words) == [word in patterns for word in words]


def test_japanese_is_open_syllables_with_geminates_and_homorganic_nasals():
    coda = r"(p(?=p)|k(?=k)|m(?=[pbm])|n(?=n)|ŋ(?=k)|ɴ(?![pbkmn]))"
    shape = re.compile(rf"(([pbkmn]j?|[jw])?a{coda}?)+")
    words = strings("apbkmnŋɴjw", 5)
    expected = [bool(shape.fullmatch(word.replace(" ", ""))) for word in words]
    assert accepted("japanese-syllables", words) == expected


def test_samala_has_one_kind_of_sibilant_in_a_word():
    words = strings(["s", "t͡sʰ", "ʃ", "t͡ʃʼ", "t", "a"], 5)
    expected = [not ("s" in word and "ʃ" in word) for word in words]
    assert accepted("samala-sibilants", words) == expected


def test_samala_on_a_tier_accepts_the_same_words():
    tiered = phonodsl.parse(
        'include "samala-sibilants"\ntier sibilants = sibilant\n*[@hissing][-@hissing] on sibilants'
    )
    assert phonodsl.diff("samala-sibilants", tiered).equivalent


def test_turkish_high_vowels_have_four_shapes_and_others_two():
    successors = {"ie": "ie", "yø": "ye", "ɯa": "ɯa", "uo": "ua"}
    pairs = {(a, b) for firsts, seconds in successors.items() for a in firsts for b in seconds}
    vowels = list(product("".join(successors), repeat=3))
    expected = [(a, b) in pairs and (b, c) in pairs for a, b, c in vowels]
    assert accepted("turkish-harmony", [f"{a} {b} r t {c}" for a, b, c in vowels]) == expected


def test_the_two_statements_of_chomsky_and_halle_part_over_fricatives():
    stops = {*"ptkbdɡmnŋ", "t͡ʃ", "d͡ʒ"}
    fricatives = set("fθsʃvðzʒ")
    pairs = list(product(phonodsl.load("chomsky-halle-gorman").inventory.segments, repeat=2))
    words = [f"{a} {b} ɪ k" for a, b in pairs]
    for name, banned in ("sarver", stops), ("gorman", stops | fricatives):
        expected = [not (a in stops and b in banned) for a, b in pairs]
        assert accepted(f"chomsky-halle-{name}", words) == expected


def test_sonority_penalises_a_cluster_by_how_little_it_rises():
    words = ["P W", "P L", "P N", "P T", "N T", "L T"]
    assert phonodsl.load("sonority").score(words).penalty.tolist() == [0, 0, 2, 4, 7, 7]


def test_arabic_doubles_come_last():
    words = strings("smk", 4)
    roots = [word.replace(" ", "") for word in words]
    expected = [len(root) >= 3 and not re.search(r"(.)\1.", root) for root in roots]
    breaks_nothing_hard = phonodsl.load("arabic-roots").score(words, threshold=0).accepted
    assert breaks_nothing_hard.tolist() == expected
