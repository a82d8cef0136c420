import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from phonodsl import PhonodslError, read_corpus
from phonodsl.datasets import fetching
from phonodsl.datasets.registry import PUBLISHED, Original, Published

WORDS = b"p a\r\nt a\r\n"
ORIGINAL = Original("owner/repository/abc123", "data/Words.txt", hashlib.sha256(WORDS).hexdigest())


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        self.send_response(self.server.status)
        self.end_headers()
        self.wfile.write(self.server.content)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def server(tmp_path, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.status, server.content = [], 200, WORDS
        monkeypatch.setattr(fetching, "HOST", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setitem(PUBLISHED, "toy", Published("words", "", "Toy (2020).", [ORIGINAL]))
        monkeypatch.setenv("PHONODSL_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("PHONODSL_DATA", raising=False)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_first_use_downloads_the_pinned_file_and_cites_it(server, capsys):
    assert list(read_corpus("toy")) == list(read_corpus("toy")) == ["p a", "t a"]
    assert server.requests == ["/owner/repository/abc123/data/Words.txt"]
    assert capsys.readouterr() == ("", "Downloaded toy: please cite Toy (2020).\n")


def test_a_damaged_copy_is_downloaded_again():
    fetching.fetch("toy", cite=False).write_text("k a")
    assert list(read_corpus("toy")) == ["p a", "t a"]


@pytest.mark.parametrize(
    ("status", "content", "message"),
    [(200, b"Sign in", "wrong checksum"), (404, b"", "answered 404. To work offline")],
)
def test_a_bad_download_is_not_kept(server, tmp_path, status, content, message):
    server.status, server.content = status, content
    with pytest.raises(PhonodslError, match=message):
        read_corpus("toy")
    assert not list((tmp_path / "cache").iterdir())


def test_a_dropped_connection(monkeypatch):
    monkeypatch.setattr(Handler, "do_GET", lambda self: None)
    with pytest.raises(PhonodslError, match=r"no connection.*PHONODSL_DATA"):
        read_corpus("toy")


def test_a_local_folder_is_searched_by_name_and_checksum(server, tmp_path, monkeypatch):
    folder = tmp_path / "local"
    monkeypatch.setenv("PHONODSL_DATA", str(folder))
    with pytest.raises(PhonodslError, match="not a folder"):
        read_corpus("toy")
    (folder / "z").mkdir(parents=True)
    (folder / "Words.txt").write_text("k a")
    with pytest.raises(PhonodslError, match=r"no Words\.txt with the right checksum"):
        read_corpus("toy")
    (folder / "z" / "toy_Words.txt").write_bytes(WORDS)
    assert list(read_corpus("toy")) == ["p a", "t a"]
    assert server.requests == []


def test_get(run, tmp_path):
    result = run("data", "get", "toy")
    assert result.stderr == "toy: please cite Toy (2020).\n"
    assert list(read_corpus(result.stdout.strip())) == ["p a", "t a"]
    run("data", "get", "toy", "-o", tmp_path / "copy.txt")
    assert (tmp_path / "copy.txt").read_bytes() == WORDS
    assert "Did you mean finnish" in run("data", "get", "finish", status=1).stderr


def test_list_downloads_nothing(run, server):
    lines = run("data", "list").stdout.splitlines()
    assert {"cmu", "daland2011", "toy"} <= {line.split("\t")[0] for line in lines}
    assert server.requests == []
