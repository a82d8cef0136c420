import re

import pytest

import phonodsl
from phonodsl.analysis.glosses.glossary import Glossary
from phonodsl.analysis.glosses.hedging import hedged
from phonodsl.language.reader import parse_constraint
from phonodsl.language.spelling import spell_name

SPEC = phonodsl.parse("""
features from hayes2009
inventory p t k b d ɡ pʼ tʼ f s ʃ z m n ŋ l r j w i y u e ø o ɑ ɪ ʊ
class C = [-syllabic]
class V = [+syllabic]
class odd = {p, s, l, w}
node place = labial, coronal, dorsal
scale sonority = [-sonorant] < [+nasal] < {l, r} < {j, w}
tier vowels = V
tier harmonic = V except {i, e}
tier stops = [-sonorant, -continuant]
syllable nucleus = V
syllable onset = C
boundary morpheme = "+"
""").spec
GLOSSARY = Glossary(SPEC)

CASES = """
*[V, -tense] #
    NoFinalLaxVowel | Word edges | A word does not end in a lax vowel.
*# ŋ
    NoInitial/ŋ/ | Word edges | A word does not begin with /ŋ/.
*[-sonorant, +voice] #
    FinalDevoicing | Word edges | A word does not end in a voiced obstruent.
C -> s / # _ [+nasal]
    OnlyInitial/s/BeforeNasal | Word edges | A word-initial consonant before a nasal must be /s/.
*{C except s} [+nasal]
    Only/s/BeforeNasal | Clusters | The only consonant that can precede a nasal is /s/.
[+nasal] -> n / _ {j, w}
    NasalBeforeGlideIs/n/ | Clusters | A nasal before a glide must be /n/.
*{k, ɡ} l
    NoVelarStopBefore/l/ | Clusters | A velar stop is not followed by /l/.
*V V
    NoHiatus | Vowel sequences | A word does not have two vowels in a row.
*{j, w} {C, #}
    GlideOnlyBeforeVowel | Clusters | A glide occurs only before a vowel.
*C {l, r} C
    NoConsonant+Liquid+Consonant | Clusters | A liquid does not stand between consonants.
*odd l
    NoOddConsonantBefore/l/ | Clusters | An odd consonant is not followed by /l/.
*[-son, αvoice][-son, -αvoice]
    VoicingAgreement | Clusters | Adjacent obstruents agree in voicing.
*[-son, αvoice][-son, αvoice]
    OCP-ObstruentVoicing | Clusters | Adjacent obstruents differ in voicing.
[+nasal] -> [αplace] / _ [-son, -cont, αplace]
    NasalPlaceAgreement | Clusters | A nasal agrees in place with a following stop.
*C$1 C$1
    NoGeminate | Identity | There are no geminates: a consonant is not doubled.
*C$1 V C$1
    NoRepeatedConsonant | Identity | The same consonant does not stand on both sides of a vowel.
*[C, +labial]$1 [C, +labial]$2 where $1 != $2
    OCP-Labial | Clusters | Two different labials do not stand side by side.
*C$1 C$2 where sonority($1) > sonority($2)
    NoSonorityFall | Clusters | Sonority does not fall from one consonant to the next.
*C$1 C$2 where sonority($2) >= sonority($1)
    SonorityFall | Clusters | Sonority falls from one consonant to the next.
*C$1 C$2 where sonority($2) - sonority($1) < 2
    SonorityRise | Clusters | Sonority rises by at least two steps from one consonant to the next.
*[αback][-αback] on harmonic
    BacknessHarmony | Harmony | Successive vowels agree in backness, not counting /i/ and /e/.
[V, +high] -> [αround] / [V, αround] C₀ _
    RoundingHarmony | Harmony | A high vowel agrees in rounding with the vowel before it.
*[][+cg] on stops
    EjectiveOnlyFirst | Consonants at a distance | Only the first stop of a word can be an ejective.
*[coda, -sonorant, +voice]
    CodaDevoicing | Syllables | A voiced obstruent does not stand in a coda.
*onset onset
    NoComplexOnset | Syllables | An onset does not have two consonants in a row.
*[coda, l][coda, +nasal]
    No/l/BeforeNasalInCoda | Syllables | Within a coda, /l/ is not followed by a nasal.
*coda .
    NoCoda | Syllables | A syllable does not end in a coda consonant.
*[+cg] ... [+cg] within morpheme
    NoTwoEjectivesInMorpheme | Morphemes | A morpheme has at most one ejective.
require V
    NeedsVowel | Word shape | Every word contains a vowel.
*[V, αback, -αround]
    Pattern | Other sequences | A word obeys `*[V, αback, -αround]`.
""".strip().splitlines()


@pytest.mark.parametrize(("source", "wanted"), list(zip(CASES[::2], CASES[1::2], strict=True)))
def test_a_constraint_in_words(source, wanted):
    gloss = GLOSSARY.gloss(parse_constraint(SPEC, source))
    assert f"{gloss.names[0]} | {gloss.topic} | {gloss.sentence}" == wanted.strip()


def test_a_name_that_is_taken_gives_way_to_a_fuller_one_and_then_a_number():
    gloss = GLOSSARY.gloss(parse_constraint(SPEC, "*[-sonorant, +voice] #"))
    taken = set()
    for wanted in ("FinalDevoicing", "NoFinalVoicedObstruent", "FinalDevoicing-2"):
        assert gloss.free_name(taken) == wanted
        taken.add(wanted)


@pytest.mark.parametrize("name", phonodsl.grammars().name)
def test_every_shipped_constraint_has_a_sentence_and_a_name_that_reads_back(name):
    spec = phonodsl.load(name).spec
    glossary = Glossary(spec)
    for constraint in spec.constraints:
        gloss = glossary.gloss(constraint)
        assert gloss.sentence.endswith(".")
        assert "obeys `" not in gloss.sentence
        line = f"constraint {spell_name(gloss.names[0])}: {constraint.source}"
        assert parse_constraint(spec, line).name == gloss.names[0]


@pytest.mark.parametrize(
    ("firm", "soft"),
    [
        ("A word does not have two vowels in a row.", "A word seldom has two vowels in a row."),
        ("A nasal is not followed by /l/.", "A nasal is seldom followed by /l/."),
        ("Successive vowels agree in backness.", "Successive vowels usually agree in backness."),
        ("A nasal before /p/ must be /m/.", "A nasal before /p/ is usually /m/."),
        ("There are no geminates: a consonant is not doubled.", "A consonant is seldom doubled."),
        ("Every word contains a vowel.", "As a rule, every word contains a vowel."),
    ],
)
def test_a_tendency_is_worded_as_one(firm, soft):
    assert hedged(firm, 2, 100) == firm
    assert hedged(firm, 20, 100) == soft
    assert re.search("hardly|almost|few exceptions", hedged(firm, 20, 1000))


def test_onsets_are_not_called_words():
    spec = phonodsl.load("english-onsets").spec
    gloss = Glossary(spec).gloss(parse_constraint(spec, "*affricate C"))
    assert gloss.sentence == "An affricate occurs only at the end of a form."
