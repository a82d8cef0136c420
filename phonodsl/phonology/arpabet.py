"""ARPAbet, the alphabet of the CMU Pronouncing Dictionary. A digit after a vowel is its stress."""

_VOWELS = "AA AE AH AO AW AX AXR AY EH ER EY IH IX IY OW OY UH UW UX"
_CONSONANTS = "B CH D DH DX F G HH JH K L M N NG P R S SH T TH V W Y Z ZH"

VOWELS = frozenset(vowel + stress for vowel in _VOWELS.split() for stress in ("", "0", "1", "2"))
SEGMENTS = VOWELS | frozenset(_CONSONANTS.split())
