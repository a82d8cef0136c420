"""`score` with several models."""

import io

import pandas as pd
import pytest

import phonodsl
from phonodsl import PhonodslWarning


def test_each_model_has_a_column_beside_every_row_of_the_input(run, files):
    files("trials.csv", "subject,word,bigram,rt\n1,tla,x,0500\n1,pa,y,\n2,tla,z,610\n")
    run("train", "ngram", "train.tsv", "-o", "bigram.model")
    text = run("score", "weighted.phon", "bigram.model", "trials.csv", "--temperature", "2").stdout
    sheet = pd.read_csv(io.StringIO(text), sep="\t", dtype={"rt": str})
    assert list(sheet) == ["form", "subject", "bigram_input", "rt", "weighted", "bigram"]
    assert sheet.rt[0] == "0500"
    alone = phonodsl.load("weighted.phon").score("trials.csv", temperature=2).wellformedness
    assert sheet.weighted.tolist() == pytest.approx(alone)
    alone = phonodsl.load("bigram.model").score("trials.csv").wellformedness
    assert sheet.bigram.tolist() == pytest.approx(alone)
    assert (
        "one model" in run("score", "bare.phon", "bare.phon", "pa", "--violations", status=2).stderr
    )


def test_a_word_that_one_model_skips_keeps_its_row(files):
    models = {"small": phonodsl.parse("inventory p a"), "large": "weighted.phon"}
    words = pd.Series(["t l a", "p a"], index=[7, 9])
    with pytest.warns(PhonodslWarning, match="small: "):
        sheet = phonodsl.score(models, words, unknown="skip")
    assert sheet.small.isna().to_dict() == {7: True, 9: False}
    assert sheet.large.notna().all()


def test_only_the_models_of_onsets_score_onsets():
    onsets = phonodsl.train("ngram", "cmu-onsets")
    words = ["B L IH1 K", "B L IH1 K T L"]
    whole = phonodsl.train("ngram", words[:1], extra_segments="T")
    sheet = phonodsl.score({"onsets": onsets, "whole": whole}, words, onsets=True)
    assert sheet.onsets.tolist() == onsets.score(["B L", "B L"]).wellformedness.tolist()
    assert sheet.whole.tolist() == whole.score(words).wellformedness.tolist()
