"""Jobs that run side by side each have their own warnings, wording and cancellation."""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

import pytest

import phonodsl

ROOT = Path(__file__).parent.parent


def test_two_jobs_hear_only_their_own_warnings_and_one_can_be_stopped():
    both_started = Barrier(2)

    def job(stranger, stop):
        heard = []
        with phonodsl.report_to(warn=heard.append, cancelled=lambda: stop):
            both_started.wait()
            words = ["B L", "S T", stranger]
            try:
                phonodsl.train("svm", words, features="english-onsets", unknown="skip")
            except phonodsl.Cancelled:
                return heard, "stopped"
            return heard, "finished"

    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(job, ["B XX", "B YY"], [True, False])
    assert (first[1], second[1]) == ("stopped", "finished")
    assert [re.findall("XX|YY", heard)[0] for heard in first[0] + second[0]] == ["XX", "YY"]


def test_each_front_words_a_remedy_in_its_own_terms(run):
    with pytest.raises(phonodsl.PhonodslError, match="Give one with train="):
        phonodsl.compare(["ngram"], ratings="scholes1966")
    shown = run("compare", "ngram", "--ratings", "scholes1966", status=1).stderr
    assert "Give one with --train" in shown


def test_the_back_end_in_the_architecture_page_works_as_one_file(tmp_path):
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    (tmp_path / "length.py").write_text(re.search(r'```python\n(""".*?)```', page, re.DOTALL)[1])
    script = f"""
import phonodsl, phonodsl.models.kinds as kinds
kinds.__path__.append({str(tmp_path)!r})
kinds.KINDS += ("length",)
phonodsl.train("length", ["p a", "p a t a"], power=2).save({str(tmp_path / "m")!r})
print(phonodsl.load({str(tmp_path / "m")!r}).score_table(["a", "p a t"])["wellformedness"])
"""
    shown = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert shown.split() == ["[-4.", "-0.]"]
