import gzip
import io
import os
import sys

import pytest

from phonodsl import LimitError, PhonodslError, files
from phonodsl.files import read_bytes, read_text, write_file

TEXT = "t͡ʃ ã\npʰ\n"
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.replace("\n", "\r\n").encode("utf-16"),
        ("\ufeff" + TEXT).encode("utf-16-be"),
        TEXT.replace("\n", "\r").encode(),
        TEXT.replace("\n", "\u2028").encode(),
        TEXT.replace("ã", "a\u200b\u0303").encode(),
    ],
)
def test_every_saving_gives_the_same_text(save, data):
    assert read_text(save(data)) == TEXT


def test_standard_input_is_read_as_bytes_whatever_the_locale(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode()), "cp1252"))
    assert read_text("-") == TEXT


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.txt", "p a\r\nt é\n".encode("cp1252"), "a.txt, line 2: the encoding is not UTF-8"),
        ("a.txt", "p a".encode("utf-16-le"), "binary file, or text in an encoding"),
        ("a.txt", "p a".encode("utf-32"), "binary file, or text in an encoding"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "a.png is a binary file"),
        ("a.gz", b"p a", "not a gzip file"),
        ("a.gz", gzip.compress(b"p a" * 99)[:-9], "damaged"),
    ],
)
def test_unreadable_files(save, name, data, message):
    with pytest.raises(PhonodslError, match=message):
        read_text(save(data, name))


def test_missing_file_and_folder(tmp_path):
    with pytest.raises(PhonodslError, match="There is no file"):
        read_text(tmp_path / "none")
    with pytest.raises(PhonodslError, match="is a folder"):
        read_text(tmp_path)


def test_the_size_limit_applies_to_what_is_unpacked(save):
    path = save(gzip.compress(b"a" * 2_000_001), "a.gz")
    with pytest.raises(LimitError, match="limit of 2 MB"):
        read_bytes(path, limit=2_000_000)


def test_a_written_file_is_utf8_with_plain_line_ends(save):
    path = save("old")
    write_file(path, TEXT)
    assert path.read_bytes() == TEXT.encode()
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(OSError(28, "No space left"), PhonodslError), (KeyboardInterrupt(), KeyboardInterrupt)],
)
def test_a_failed_write_leaves_the_old_file_whole(save, monkeypatch, failure, raised):
    def fail(_):
        raise failure

    path = save("old")
    monkeypatch.setattr(files.os, "fsync", fail)
    with pytest.raises(raised):
        write_file(path, read_text(path) + " and new")
    assert path.read_text() == "old"
    assert list(path.parent.iterdir()) == [path]


def test_places_that_cannot_be_written(tmp_path):
    with pytest.raises(PhonodslError, match="there is no folder"):
        write_file(tmp_path / "none" / "a.txt", "")
    with pytest.raises(PhonodslError, match="it is a folder"):
        write_file(tmp_path, "")


@posix
def test_links_and_permissions_survive(save):
    path = save("old")
    path.chmod(0o640)
    link = path.with_name("link")
    link.symlink_to(path)
    write_file(link, "new")
    assert (link.is_symlink(), path.read_text()) == (True, "new")
    assert path.stat().st_mode & 0o777 == 0o640


def test_dash_is_standard_output(capsysbinary):
    write_file("-", TEXT)
    assert capsysbinary.readouterr().out == TEXT.encode()


def test_a_name_that_ends_in_gz_is_packed_with_no_date(tmp_path):
    write_file(tmp_path / "words.tsv.gz", TEXT)
    packed = (tmp_path / "words.tsv.gz").read_bytes()
    assert (gzip.decompress(packed).decode(), packed[4:8]) == (TEXT, bytes(4))
    assert read_text(tmp_path / "words.tsv.gz") == TEXT
