"""A small language with every kind of declaration, and a count of violations by definition."""

import re

from phonodsl.language.reader import parse
from phonodsl.phonology.patterns import Chain, Choice, OneOf, Repeat

GRAMMAR = parse("""\
features
      syllabic sonorant continuant "delayed release" voice labial coronal dorsal anterior high back
  p   -        -        -          -                 -     +      0       0      0        0    0
  b   -        -        -          -                 +     +      0       0      0        0    0
  t   -        -        -          -                 -     0      +       0      +        0    0
  d   -        -        -          -                 +     0      +       0      +        0    0
  k   -        -        -          -                 -     0      0       +      0        0    0
  ʔ   -        -        -          -                 0     0      0       0      0        0    0
  s   -        -        +          +                 -     0      +       0      +        0    0
  ʃ   -        -        +          +                 -     0      +       0      -        0    0
  m   -        +        -          0                 +     +      0       0      0        0    0
  n   -        +        -          0                 +     0      +       0      +        0    0
  l   -        +        +          0                 +     0      +       0      +        0    0
  i   +        +        +          0                 +     0      0       0      0        +    -
  u   +        +        +          0                 +     0      0       0      0        +    +
  a   +        +        +          0                 +     0      0       0      0        -    +
  on  +        +        +          0                 +     0      0       0      0        -    0
end
feature liquid: + l, - else
alias ɾ = d
alias feature vocoid = syll
node place = labial, coronal, dorsal
scale sonority = stop < [-son, +cont] < nasal < liquid < V
class C = [-syllabic]
class V = [+syllabic]
class stop = [-son, -cont] except ʔ
class nasal = {m, n}
class liquid = {l}
class front_vowel = [V, -back]
pattern Syllable = (C) V (nasal)
pattern Geminate = C$1 C$1
tier vowels = [+syllabic] using high, back grams 3
""")

_LETTERS = {segment: chr(ord("A") + n) for n, segment in enumerate(GRAMMAR.inventory.segments)}


def violations(constraint, word):
    """The positions of `# word #` at which a match ends, found by Python's regular expressions."""
    segments = [s for s in word.split() if s != "∅"]
    seen = [s for s in segments if constraint.tier is None or s in constraint.tier.members]
    text = "#" + "".join(_LETTERS[segment] for segment in seen) + "#"
    ending = re.compile(_regex(constraint.pattern) + r"\Z")
    count = sum(bool(ending.search(text[:end])) for end in range(1, len(text) + 1))
    return int(not count) if constraint.required else count


def _regex(pattern):
    match pattern:
        case OneOf(members):
            return f"[!{''.join(sorted(_LETTERS[member] for member in members))}]"
        case Chain(parts):
            return "".join(map(_regex, parts))
        case Choice(options):
            return f"(?:{'|'.join(['!', *map(_regex, options)])})"
        case Repeat(body):
            return f"(?:{_regex(body)})*"
    return "#"
