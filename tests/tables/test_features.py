import warnings

import pytest

from phonodsl import PhonodslError, PhonodslWarning
from phonodsl.phonology.inventory import Inventory
from phonodsl.tables.features import read_features

pytestmark = pytest.mark.filterwarnings("error")

CLEAN = Inventory(("p", "NA", "ã"), ("syllabic", "spread_glottis"), ("--", "-+", "+0"))


@pytest.mark.parametrize(
    "content",
    [
        "\tsyllabic\tspread_glottis\np\t-\t-\nNA\t-\t+\nã\t+\t0\n",
        "\ufeff,syllabic,spread glottis\r\np,−,–\r\nNA,−,+\r\na\u0303,+,\r\n",
        "Segment;syllabic;spread_glottis;;\np;-1;-1;;\n;;;;\nNA;-1;1;;\nã;1;0;;\n",
        'Features, after Hayes\n\n"","syllabic","spread_glottis"\np,-,-\nNA, - , + \nã,+,0\n',
        "\tp\tNA\tã\nsyllabic\t-\t-\t+\nspread glottis\t-\t+\t\n".encode("utf-16"),
        "syllabic\tspread_glottis\np\t-\t-\nNA\t-\t+\nã\t+\t0\n",
        "    syllabic  spread_glottis\np   -  -\nNA  -  +\nã   +  0\n",
        "syllabic,spread_glottis,segment\n-,-,p\n-,+,NA\n+,0,ã\n",
        ",wb,syllabic,spread_glottis\n<#,+,0,0\n#>,+,0,0\np,-,-,-\nNA,-,-,+\nã,-,+,0\n",
        ",#,p,NA,ã\nsyllabic,0,-,-,+\nspread_glottis,0,-,+,0\nword_boundary,+,-,-,-\n",
    ],
)
def test_every_saving_gives_the_clean_table(save, content):
    assert read_features(save(content)) == CLEAN


def test_a_workbook(workbook):
    rows = [[None, "syllabic", "spread glottis"], ["p", -1, "-"], ["NA", "−", 1], ["ã", "+", None]]
    assert read_features(workbook(Words=[["p"]], Features=rows), sheet="Features") == CLEAN
    rows[2][2] = "#NAME?"
    with pytest.raises(PhonodslError, match="line 3: Excel has replaced"):
        read_features(workbook(Features=rows))


@pytest.mark.parametrize(
    "text",
    [
        ",ATR,tone\n0,-,-\n1,+,-\n\",+,+\n',-,+\n",
        ",0,1,\",'\nATR,-,+,+,-\ntone,-,-,+,+\n",
        "Tones\n,0,1,\",'\nATR,-,+,+,-\ntone,-,-,+,+\n",
    ],
)
def test_odd_segments_and_unfamiliar_features_either_way_round(save, text):
    expected = Inventory(("0", "1", '"', "'"), ("ATR", "tone"), ("--", "+-", "++", "-+"))
    assert read_features(save(text)) == expected


@pytest.mark.parametrize("notes", [("spin", "gnat", "sans"), ("", "check this", "")])
def test_a_column_of_notes_is_passed_over(save, notes):
    text = ",syllabic,note,spread_glottis\np,-,{},-\nNA,-,{},+\nã,+,{},0\n".format(*notes)
    with pytest.warns(PhonodslWarning, match="passed over column 3"):
        assert read_features(save(text)) == CLEAN


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("b,-,x", "line 4: the value 'x' under 'voice' is not"),
        ("b,-,2", "line 4: the value '2' under 'voice' is not"),
        ("b,#NAME?,+", r"line 4: Excel has replaced a cell with #NAME\?"),
        ("#NAME?,-,+", r"line 4: Excel has replaced a cell with #NAME\?"),
        ("b,-", "line 4: this row has 1 value, but the header names 2"),
        ("b,-,+,+", "line 4: this row has 3 values, but the header names 2"),
        ("p,-,+", "line 4: the segment 'p' is listed twice, first on line 2"),
        ("a\u0303,+,+", "line 4: the segment 'ã' is listed twice"),
        (",-,+", "line 4: a segment has values but no name"),
        ("t s,-,+", "line 4: a segment's name has a space"),
    ],
)
def test_faults(save, rows, message):
    with pytest.raises(PhonodslError, match=message):
        read_features(save(f",syllabic,voice\np,-,-\nã,+,+\n{rows}\n"))


def test_a_faulty_first_row_is_not_taken_for_the_header(save):
    with pytest.raises(PhonodslError, match="line 2: the value 'no'"):
        read_features(save(",syllabic,voice\np,no,no\nb,-,+\na,+,+\n"))


def test_a_feature_listed_twice(save):
    with pytest.raises(PhonodslError, match="line 1: the feature 'voice' is listed twice"):
        read_features(save(",voice,Voice\np,-,-\n"))


@pytest.mark.parametrize(
    "text",
    [
        "SECRET",
        "SECRET=1\nTOKEN=SECRET\n",
        "SECRET:x:0:0:SECRET,,,:/home:/bin/sh\nSECRET:x:1:1::/:\n",
        "machine SECRET login SECRET password SECRET\n",
        "user,password\nSECRET,SECRET\nSECRET,0\n",
        "SECRET,active\nSECRET,1\nSECRET2,0\n",
        "id,a,b,c,note\n1,+,-,+,SECRET\n2,-,-,+,0\n",
        "-----BEGIN SECRET-----\nSECRET+/0 1\n",
        "SECRET:\n  - SECRET\n  - SECRET\n",
    ],
)
def test_nothing_is_quoted_from_an_unrelated_file(save, text):
    with warnings.catch_warnings(action="ignore"), pytest.raises(PhonodslError) as caught:
        read_features(save(text))
    assert "SECRET" not in str(caught.value).upper()
