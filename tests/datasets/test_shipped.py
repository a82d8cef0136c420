import numpy as np
import pytest

from phonodsl import PhonodslError, read_corpus, read_ratings
from phonodsl.datasets import locate as locating
from phonodsl.datasets.locate import locate

# Sarver (2020), Table 3.1, in ARPAbet.
SARVER = (
    "∅ 20285,B 9777,D 7779,F 5633,T 4941,SH 2496,JH 2182,K R 1514,CH 1278,S K 984,F R 914,F L 651,"
    "K W 471,G L 393,S M 249,SH R 164,B Y 149,S P R 121,SH W 101,S K W 85,DH 72,D W 44,S 12571,"
    "P 7866,HH 6734,G 4986,N 3429,S T 2362,B R 1607,G R 1285,K L 999,S P 915,TH 651,D R 483,"
    "S L 408,HH W 367,K Y 191,S K R 153,T W 123,F Y 107,G W 86,SH L 81,SH N 57,K 13042,M 9547,"
    "R 7483,L 5511,W 3864,V 2445,P R 1796,Y 1383,T R 1197,Z 959,B L 705,P L 528,S T R 460,S W 384,"
    "S N 244,HH Y 163,M Y 142,TH R 114,ZH 99,P Y 84,SH M 66,S P L 40"
)


def test_cmu_onsets_is_what_its_command_builds(run):
    built = run("data", "extract", "cmu", "--part", "onset", "--min-count", 35)
    assert built.stdout == locate("cmu-onsets").read_text("utf-8")
    assert "left out 8 of 135,166 words, which have no vowel" in built.stderr


def test_cmu_onsets_against_sarver():
    """His count for an onset takes in the longer onsets that start with it."""
    published = dict(entry.rsplit(" ", 1) for entry in SARVER.split(","))
    assert set(read_corpus("cmu-onsets")) == set(published)
    text = "\n" + " \n".join(read_corpus("cmu")) + " "
    for onset in published.keys() - {"∅"}:
        assert text.count(f"\n{onset} ") == pytest.approx(int(published[onset]), rel=0.02)


def test_scholes_gives_sarvers_categorical_baseline():
    ratings = read_ratings("scholes1966", column="word")
    attested = [group == "attested" for group in ratings.groups]
    assert np.corrcoef(ratings.values, attested)[0, 1] == pytest.approx(0.803, abs=5e-4)


def test_scholes_against_gormans_table(reference):
    ours = read_corpus("scholes1966")
    theirs = read_corpus(reference / "english/scholes1966_words.tsv")
    assert list(ours) == theirs.columns["onset"]
    assert ours.columns["word"] == [form.replace("1", "") for form in theirs]
    assert ours.columns["yes"] == theirs.columns["yes"]
    assert list(map(float, ours.columns["rating"])) == [int(n) / 33 for n in ours.columns["yes"]]
    groups = {"valid": "attested", "invalid": "unattested"}
    assert ours.columns["group"] == [groups[group] for group in theirs.columns["group"]]


def test_a_file_wins_over_a_name_but_a_folder_does_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "cmu").write_text("p a")
    (tmp_path / "cmu-onsets").mkdir()
    assert list(read_corpus("cmu")) == ["p a"]
    assert len(read_corpus("cmu-onsets")) == 65


def test_a_name_shared_by_a_grammar_and_a_data_set(tmp_path, monkeypatch):
    monkeypatch.setattr(locating, "shipped_grammars", lambda: {"cmu-onsets": tmp_path / "a.phon"})
    assert locate("cmu-onsets") == tmp_path / "a.phon"
    assert len(read_corpus("cmu-onsets")) == 65


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("scholes", "Did you mean scholes1966"),
        ("onset.tsv", "There is no file onset.tsv. Did you mean onsets.tsv"),
        ("zzz", "phonodsl data list"),
        ("x" * 5000, "There is no file"),
        (".", "is a folder"),
    ],
    ids=range(5),
)
def test_near_misses(tmp_path, monkeypatch, name, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "onsets.tsv").touch()
    with pytest.raises(PhonodslError, match=message):
        locate(name)
