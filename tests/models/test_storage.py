"""The model file. Those in format1/ were written once, and every later release must open them."""

import hashlib
import json
from pathlib import Path

import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save

import phonodsl
from phonodsl import PhonodslError
from phonodsl.files import is_model
from phonodsl.models.loading import trained_model

FORMAT_1 = Path(__file__).parent / "format1"


@pytest.fixture(params=sorted(file.stem for file in FORMAT_1.glob("*.model")))
def path(request, quick):
    quick(request.param)
    return FORMAT_1 / f"{request.param}.model"


def rewritten(path, change):
    """The file after a change, sealed as docs/exports.md says, so that only `check` is left."""
    with safe_open(path, "numpy") as file:
        description = json.loads(file.metadata()["phonodsl"])
    arrays = load_file(path)
    del description["checksum"]
    change(description, arrays)
    content = json.dumps(description, sort_keys=True).encode()
    content += b"".join(arrays[name].tobytes() for name in sorted(arrays))
    description["checksum"] = hashlib.sha256(content).hexdigest()
    return save(arrays, {"phonodsl": json.dumps(description)})


def test_format_1_still_gives_its_scores(path):
    recorded = json.loads((FORMAT_1 / "scores.json").read_text("utf-8"))[path.stem]
    for model in (phonodsl.load(path), trained_model(rewritten(path, lambda *_: None), "copy")):
        scores = model.score(list(recorded)).wellformedness
        np.testing.assert_allclose(scores, list(recorded.values()), rtol=1e-9)


def test_a_file_cut_short_or_with_a_flipped_bit_is_refused(path):
    data = path.read_bytes()
    for place in range(9, len(data), 23):
        flipped = data[:place] + bytes([data[place] ^ 1 << place % 8]) + data[place + 1 :]
        for damaged in (data[:place], flipped):
            assert is_model(damaged)
            with pytest.raises(PhonodslError, match=r"^my\.model is "):
                trained_model(damaged, "my.model")


def test_a_header_that_claims_a_huge_size_is_refused():
    data = (FORMAT_1 / "ngram.model").read_bytes()
    with pytest.raises(PhonodslError, match="damaged"):
        trained_model(b"\xff" * 4 + data[4:], "x")


def test_each_array_is_checked(path):
    for name, array in load_file(path).items():
        for wrong in (array.astype(np.int8), array[None], np.full_like(array, np.nan, float)):
            if wrong.size:
                with pytest.raises(PhonodslError, match="damaged"):
                    trained_model(
                        rewritten(path, lambda _, a, new={name: wrong}: a.update(new)), "x"
                    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda d, a: d.update(format=3), "format 3, from a newer phonodsl.*Upgrade"),
        (lambda d, a: d.update(kind="transformer"), "newer phonodsl.*no kind"),
        (lambda d, a: d["settings"].update(order=10**9), "order must be"),
        (lambda d, a: d["settings"].update(colour="red"), "newer phonodsl.*no setting"),
        (lambda d, a: d["origin"].update(longest=10**12), "damaged.*longest"),
        (lambda d, a: d.pop("origin"), "damaged.*incomplete"),
        (lambda d, a: d["inventory"]["segments"].append("p"), "damaged.*inventory"),
        (lambda d, a: d["inventory"].update(aliases={"x": "y"}), "damaged.*inventory"),
        (lambda d, a: a.update(codes=a["codes"] + 100), "damaged.*outside its inventory"),
        (lambda d, a: a.update(lengths=a["lengths"] * 10**8), "damaged"),
        (lambda d, a: a.pop("counts"), "damaged.*'counts' is missing"),
    ],
)
def test_a_sealed_but_unsound_file_is_refused(change, message):
    with pytest.raises(PhonodslError, match=message):
        trained_model(rewritten(FORMAT_1 / "ngram.model", change), "x")


def test_a_model_too_large_to_open_again_is_not_written(monkeypatch, tmp_path):
    monkeypatch.setattr("phonodsl.models.storage.MAX_FILE_BYTES", 100)
    with pytest.raises(phonodsl.LimitError, match="could not be opened again"):
        phonodsl.train("gross", ["p a"]).save(tmp_path / "model")
    assert not list(tmp_path.iterdir())


def test_other_files_are_not_taken_for_models():
    for data in (b"", b"phon 1\n", "features {".encode("utf-16"), b"PK\3\4\0\0\0\0\0"):
        assert not is_model(data)
    with pytest.raises(PhonodslError, match="not a model made by phonodsl"):
        trained_model(save({"weights": np.zeros(2)}), "x")
