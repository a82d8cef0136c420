"""Grammars that version 1 of the format wrote must keep their meaning. Never record these again."""

from pathlib import Path

import pandas as pd
import pytest

import phonodsl

FOLDER = Path(__file__).with_name("format1")

pytestmark = [
    pytest.mark.filterwarnings("error"),  # A changed fingerprint would warn.
    pytest.mark.parametrize("name", ["fitted", "learned"]),
]


def test_scores_are_as_recorded(name):
    recorded = pd.read_csv(FOLDER / f"{name}.tsv", sep="\t")
    scores = phonodsl.load(FOLDER / f"{name}.phon").score(recorded.form)
    for column in ("penalty", "logprob"):
        assert scores[column].tolist() == pytest.approx(recorded[column].tolist(), abs=1e-9)


def test_the_fingerprint_notices_another_weight(name):
    text = (FOLDER / f"{name}.phon").read_text(encoding="utf-8")
    with pytest.warns(phonodsl.PhonodslWarning, match="out of date"):
        phonodsl.parse(text.replace(" weight ", " weight 1", 1))
