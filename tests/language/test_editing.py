"""Edits and `fmt` keep what the author wrote."""

import pytest

from phonodsl.language.editing import declarations_only, extended, with_fit
from phonodsl.language.formatter import format_text
from phonodsl.language.portability import self_contained
from phonodsl.language.reader import parse

TEXT = """\
// A toy language.

title "Toy"
// The sounds.
inventory p t a
class C = {p,   t}  // consonants

// Clusters are rare.
*C   C // anywhere
constraint Hiatus: *a a weight 9
*# a hard

// Only for the learner.
tier vowels = a
accept "p a"
"""
FITTED = with_fit(parse(TEXT), [0.1, 1e-07, 3], {2: 2.5, 1: 10}, {"corpus": 'a "b"', "sigma2": 1})


def test_fit_changes_only_the_weights():
    expected = TEXT.replace("\n", "\nphon 2\n", 1).replace("C //", "C weight 0.1 //")
    expected = expected.replace("weight 9", "weight 1e-07") + "\nlengths 1: 10, 2: 2.5\n"
    assert FITTED.text.startswith(expected + 'fitted corpus "a \\"b\\"", sigma2 1, fingerprint "')
    assert [c.weight for c in FITTED.constraints] == [0.1, 1e-07, float("inf")]
    assert FITTED.fitted["corpus"] == 'a "b"'


def test_a_second_fit_replaces_the_first():
    arguments = [1, 2, 3], {3: 1}, {"frequency": "log"}
    assert with_fit(FITTED, *arguments).text == with_fit(parse(TEXT), *arguments).text
    assert not with_fit(FITTED, [1, 2, 3], {}, {}).lengths


@pytest.mark.parametrize(
    ("edit", "stale"),
    [
        (format_text, False),
        (lambda text: self_contained(parse(text)), False),
        (lambda text: text.replace("rare", "few").replace("Hiatus", "NoVV"), False),
        (lambda text: text.replace("*C   C", "*{t, p} C"), False),
        (lambda text: text.replace("0.1", "0.2"), True),
        (lambda text: text.replace("{p,   t}", "{p}"), True),
        (lambda text: text.replace("*a a", "*a a on vowels"), True),
        (lambda text: text + "*t weight 1", True),
    ],
)
def test_out_of_date(edit, stale):
    warnings = parse(edit(FITTED.text)).warnings
    assert any("out of date" in warning.message for warning in warnings) == stale


def test_declarations_only():
    assert declarations_only(FITTED).text == (
        "phon 2\n\n// The sounds.\ninventory p t a\nclass C = {p,   t}  // consonants\n\n"
        "// Only for the learner.\ntier vowels = a\n"
    )


def test_extended_goes_before_the_fit():
    assert extended(FITTED, "*t t").text == FITTED.text.replace("\n\nlengths", "\n*t t\n\nlengths")


UNTIDY = """

  phon   1\t
features // the chart
\tvoice\t"a b"
t͡ʃ − 0// affricate
// vowels
  aːː + +

   end
feature  long :  + aːː ,- else
class C=[ -voice ]   except{ t͡ʃ,aːː }
scale  s =  C  <  aːː
pattern P = {C, // first
        // second
  ( aːː
   C )*
        }



constraint  A(b) :* C$1  C $2 where s( $1 )-s($2)<2 and $1!=$2  weight  1
C->aːː/#_ ...[ ]#
prefer "aːː">"t͡ʃ"
lengths 1:2 ,2 : 3"""
TIDY = """\
phon 1
features  // the chart
       voice  "a b"
  t͡ʃ   -      0  // affricate
  // vowels
  aːː  +      +

end
feature long: + aːː, - else
class C = [-voice] except {t͡ʃ, aːː}
scale s = C < aːː
pattern P = {C,  // first
  // second
  (aːː
    C)*
}

constraint A(b): *C$1 C$2 where s($1) - s($2) < 2 and $1 != $2 weight 1
C -> aːː / # _ ... [ ]#
prefer "aːː" > "t͡ʃ"
lengths 1: 2, 2: 3
"""


def test_layout():
    assert format_text(UNTIDY) == TIDY == format_text(TIDY)
    assert parse(UNTIDY) == parse(TIDY)


def test_the_command(run, tmp_path):
    untidy, broken = tmp_path / "untidy.phon", tmp_path / "broken.phon"
    untidy.write_text(UNTIDY, encoding="utf-8")
    broken.write_text("*[+son  ", encoding="utf-8")
    assert "untidy.phon would be" in run("fmt", "--check", untidy, status=1).stdout
    assert untidy.read_text(encoding="utf-8") == UNTIDY
    assert "broken.phon:1:2: error" in run("fmt", broken, untidy, status=1).stderr
    assert untidy.read_text(encoding="utf-8") == TIDY
    assert broken.read_text(encoding="utf-8") == "*[+son  "
    assert run("fmt", "--check", untidy).output == ""
    assert run("fmt", "-", stdin=UNTIDY).stdout == TIDY
