"""Who is answered, and which files can be reached."""

import json
from urllib.parse import quote

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from phonodsl.files import MAX_FILE_BYTES
from phonodsl.workbench.starting import listen

SECRET = "inventory zq zx\n"


@pytest.fixture(scope="module")
def server(module_workbench):
    """Beside the project are private files, and in it are links to them."""
    folder = module_workbench.folder
    (folder.parent / "private.phon").write_text(SECRET)
    (folder.parent / "private.tsv").write_text("\tvoice\nzq\t+\nzx\t-\n")
    (folder / "link.phon").symlink_to(folder.parent / "private.phon")
    (folder / "link.tsv").symlink_to(folder.parent / "private.tsv")
    (folder / "dangling.csv").symlink_to(folder.parent / "new.csv")
    (folder / "up").symlink_to(folder.parent)
    return module_workbench


def test_it_listens_on_loopback_at_the_same_port_for_the_same_folder(tmp_path):
    with listen(tmp_path, None) as first, listen(tmp_path, None) as second:
        address = first.getsockname()
        assert address[0] == second.getsockname()[0] == "127.0.0.1"
        assert address != second.getsockname()
    with listen(tmp_path, None) as again:
        assert again.getsockname() == address


def test_a_port_in_use_is_a_clear_error(server, run, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    port = server.host.partition(":")[2]
    assert "already in use" in run("workbench", "--port", port, status=1).stderr


@pytest.mark.parametrize("path", ["", "workbench.js", "api/project", "api/file?name=mine.phon"])
def test_every_request_needs_the_token(server, path):
    assert server.send("GET", path).status == 200
    token = server.prefix.strip("/")
    for wrong in ("/", f"/{token[:-1]}/", f"/{token}x/", "/%C3%A9/"):
        assert server.send("GET", wrong + path).status == 403


def test_other_hosts_and_origins_are_refused(server):
    port = server.host.partition(":")[2]
    for headers in (
        {"Host": f"rebound.example:{port}"},
        {"Host": "127.0.0.1"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ):
        assert server.send("POST", "api/file?name=new.csv", "pa", headers).status == 403
    assert not (server.folder / "new.csv").exists()
    assert server.send("GET", "", headers={"Host": f"localhost:{port}"}).status == 200


def test_the_editors_socket_has_the_same_guards(server):
    address = f"ws://{server.host}{server.prefix}api/editor"
    for wrong, origin in ((f"ws://{server.host}/api/editor", None), (address, "http://a.example")):
        with pytest.raises(InvalidStatus, match="403"), connect(wrong, origin=origin, proxy=None):
            pass
    document = {"textDocument": {"uri": (server.folder / "link.phon").as_uri()}}
    with connect(address, proxy=None) as socket:
        socket.send(json.dumps({"id": 1, "method": "textDocument/formatting", "params": document}))
        with pytest.raises(ConnectionClosed, match="1008"):
            socket.recv(timeout=60)


def test_the_policy_admits_only_the_pages_own_files(server):
    policies = [server.send("GET", "").headers["Content-Security-Policy"] for _ in range(2)]
    assert policies[0].startswith("default-src 'none'; script-src 'self';")
    assert "unsafe" not in policies[0]
    assert policies[0] != policies[1]
    assert server.send("GET", "..%2Fserver.py").status == 404


def test_no_name_leads_outside(server):
    outside = server.folder.parent / "private.phon"
    for name in ("../private.phon", str(outside), "link.phon", "up/private.phon", "..\\x", "a\0"):
        for method in ("GET", "PUT", "POST"):
            response = server.send(method, f"api/file?name={quote(name)}", "inventory p")
            assert (response.status, "zq" in response.text) == (400, False)
    assert server.send("POST", "api/file?name=dangling.csv", "pa").status == 400
    assert "outside" in server.query("preview", data={"name": "link.tsv"}, rated=False)["error"]
    assert outside.read_text() == SECRET
    assert len(list(outside.parent.iterdir())) == 3
    listed = json.loads(server.send("GET", "api/project").text)["files"]
    assert [file["name"] for file in listed] == ["mine.phon"]


@pytest.mark.parametrize(
    "text",
    [
        'include "../private.phon"',
        'include "../absent.phon"',
        'include "link.phon"',
        'features from "../private.tsv"',
        'features from "up/private.tsv"',
    ],
)
def test_no_grammar_leads_outside(server, text):
    answer = server.query("charts", grammar={"name": "mine.phon", "text": text})
    assert "outside the project's folder" in answer["error"]


def test_a_job_is_confined_too_but_may_include_a_shipped_grammar(workbench):
    (workbench.folder.parent / "private.phon").write_text(SECRET)
    (workbench.folder / "out.phon").write_text('include "../private.phon"')
    (workbench.folder / "in.phon").write_text('include "english-onsets"')
    (workbench.folder / "json.py").write_text("raise SystemExit")
    assert "outside the project" in workbench.job("export", grammar="out.phon", to="phon")["error"]
    whole = workbench.job("export", grammar="in.phon", to="phon")["result"]["download"]["text"]
    assert "class sibilant" in whole


def test_uploads_obey_the_limits(server):
    claimed = {"Content-Length": str(MAX_FILE_BYTES + 1)}
    assert server.send("POST", "api/file?name=big.csv", headers=claimed).status == 413
    assert server.send("POST", "api/file?name=numpy.py", "print()").status == 400
    assert server.send("POST", "api/file?name=.git/a.txt", "pa").status == 400
    assert server.send("POST", "api/query/preview", "{").status == 400
    assert not {"big.csv", "numpy.py"} & {file.name for file in server.folder.iterdir()}
