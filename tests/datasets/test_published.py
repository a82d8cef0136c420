"""The registry and the readers against the published files, and tidy copies made independently."""

import csv

import numpy as np
import pytest

from phonodsl import read_corpus, read_ratings
from phonodsl.datasets.registry import PUBLISHED
from phonodsl.phonology.encoding import encode
from phonodsl.tables.features import read_features


@pytest.fixture(autouse=True)
def offline(reference, tmp_path, monkeypatch):
    monkeypatch.setenv("PHONODSL_DATA", str(reference))
    monkeypatch.setenv("PHONODSL_CACHE", str(tmp_path))


def rows(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines(), delimiter="\t"))


def test_every_original_is_pinned_as_its_source_says(reference):
    sources = {
        (f"{row['repository']}/{row['commit']}", row["path_in_repo"], row["sha256"])
        for row in rows(reference / "SOURCES.tsv")
    }
    originals = {file for dataset in PUBLISHED.values() for file in dataset.originals}
    assert {file for file in originals if file.commit} <= sources


@pytest.mark.parametrize(
    "name",
    [name for name in PUBLISHED if not name.endswith("-features") and "turkish-mayer" not in name],
)
@pytest.mark.filterwarnings("error")
def test_every_word_fits_its_feature_table(name):
    odd = {"daland2011": "cmu-ipa", "zimmer1969": "turkish", "hw2008-onsets": "hw2008"}
    odd |= dict.fromkeys(("hayes-white2013", "albright-hayes2003"), "uci-english")
    odd |= dict.fromkeys(("polish-onsets", "jarosz-rysling2017"), "polish")
    odd["scholes1966-hw"] = "hw2008"
    inventory = read_features(odd.get(name, name.removesuffix("-test")) + "-features")
    corpus = read_corpus(name)
    assert encode(corpus, inventory).forms == list(corpus)


@pytest.mark.parametrize(
    ("name", "tidy"),
    [
        ("daland2011", "english/daland2011.tsv"),
        ("hw2008-onsets", "english/hw2008_onsets.tsv"),
        ("finnish-test", "finnish/test.tsv"),
        ("quechua-test", "quechua/gallagher2019_test.tsv"),
        ("zimmer1969", "turkish/zimmer1969.tsv"),
    ],
)
def test_tables_equal_their_tidy_copies(reference, name, tidy):
    corpus, expected = read_corpus(name), rows(reference / tidy)
    columns = {column: [row[column] for row in expected] for column in expected[0]}
    assert {"form": list(corpus), **corpus.columns} == columns


@pytest.mark.parametrize(("name", "groups"), [("shona-test", 9), ("quechua-roots-test", 3)])
@pytest.mark.filterwarnings("ignore:.*is in the groups")
def test_labels_in_files_with_no_header(name, groups):
    ratings = read_ratings(name)
    assert set(ratings.items) == set(read_corpus(name))
    assert len(set(ratings.groups)) == groups


WORD_LISTS = [
    "english/original/CMU_dict_IPA.txt",
    "english/original/Daland_et_al_IPA.txt",
    "english/original/dai2025_EnglishLearningData.txt",
    "english/original/hw2008_EnglishLearningData.txt",
    "english/original/uci_english.csv",
    "english/original/uci_english_freq.csv",
    "finnish/original/finnish_test.txt",
    "finnish/original/finnish_training.txt",
    "quechua/original/gouskova_gallagher_roots_LearningData.txt",
    "quechua/original/gouskova_gallagher_roots_TestingData.txt",
    "quechua/original/gouskova_gallagher_words_LearningData.txt",
    "quechua/original/quechua_test.txt",
    "quechua/original/quechua_training.txt",
    "shona/original/LearningData.txt",
    "shona/original/TestingData.txt",
    "shona/original/gouskova_gallagher_verbs_LearningData.txt",
    "turkish/original/dai2025_TurkishLearningData.txt",
    "turkish/original/dai2025_TurkishTestingData.txt",
    "wargamay/original/LearningData.txt",
]
FEATURE_TABLES = [
    "english/original/hw2008_EnglishFeatures.txt",
    "english/original/mayer_nelson_features_english.csv",
    "finnish/original/mayer_nelson_features_finnish.csv",
    "peers/maxent2/english-onsets/features.txt",
    "peers/maxent2/quechua-roots/features.txt",
    "peers/maxent2/quechua-words/features.txt",
    "peers/maxent2/shona-verbs/features.txt",
    "quechua/original/gouskova_gallagher_roots_Features.txt",
    "quechua/original/gouskova_gallagher_words_Features.txt",
    "quechua/original/mayer_nelson_features_quechua.csv",
    "shona/original/Features.txt",
    "shona/original/gouskova_gallagher_verbs_Features.txt",
    "turkish/original/dai2025_TurkishFeatures.txt",
    "wargamay/original/Features.txt",
]


def test_every_original_word_list(reference):
    for path in map(reference.joinpath, WORD_LISTS):
        lines = path.read_text("utf-8-sig").replace(",", "\t").splitlines()
        expected = [" ".join(line.split("\t")[0].split()) for line in lines if line.strip()]
        assert list(read_corpus(path)) == expected, path


def test_every_original_feature_table(reference):
    for path in map(reference.joinpath, FEATURE_TABLES):
        text = path.read_text("utf-8-sig").replace(",", "\t").replace("−", "-")
        table = [line.split("\t") for line in text.splitlines() if line and "#" not in line]
        start = 2 if table[0][1] == "wb" else 1
        inventory = read_features(path)
        assert inventory.segments == tuple(row[0].strip() for row in table[1:]), path
        assert inventory.values == tuple("".join(row[start:]) for row in table[1:]), path


@pytest.mark.parametrize(
    ("original", "options", "name"),
    [
        ("turkish/original/dai2025_TurkishTestingData.txt", {}, "zimmer1969"),
        (
            "english/original/daland-scores.csv",
            {"column": "phono_cmu", "rating": "likert_rating"},
            "daland2011",
        ),
    ],
)
def test_every_original_rating_file(reference, original, options, name):
    ratings = read_ratings(reference / original, **options)
    assert np.array_equal(ratings.values, read_ratings(name).values)
