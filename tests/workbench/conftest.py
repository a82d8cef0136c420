"""A real `phonodsl workbench` in a folder of its own, and real Chromium to drive its page."""

import json
import shutil
import subprocess
import sys
import time
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

PATIENCE = 60
"""Seconds. Tests wait for what they expect, so this matters only when one fails."""

GRAMMAR = """\
features from hayes2009
inventory p t k b m n a i
class C = [-syllabic]
constraint NoCluster: *C C
constraint NoFinalC: *C #
accept "p a"
"""


class Workbench:
    def __init__(self, folder):
        self.folder = folder
        self.start()

    def start(self):
        command = [sys.executable, "-m", "phonodsl", "workbench", self.folder, "--no-browser"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.link = self.process.stdout.readline().strip()
        self.host, self.prefix = urlsplit(self.link)[1:3]

    def crash(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def send(self, method, path, body=None, headers=None):
        """The response, with its `text`. A path that starts with a slash gets no token."""
        connection = HTTPConnection(self.host, timeout=PATIENCE)
        path = path if path.startswith("/") else self.prefix + path
        connection.request(method, path, body, headers or {})
        response = connection.getresponse()
        response.text = response.read().decode(errors="replace")
        connection.close()
        return response

    def query(self, task, **keywords):
        return json.loads(self.send("POST", f"api/query/{task}", json.dumps(keywords)).text)

    def begin(self, task, **keywords):
        """The path at which the job can be followed."""
        started = self.send("POST", f"api/job/{task}", json.dumps(keywords))
        return f"api/job/{json.loads(started.text)['id']}"

    def state(self, job):
        return json.loads(self.send("GET", job).text)

    def job(self, task, **keywords):
        job = self.begin(task, **keywords)
        self.wait_until(lambda: self.state(job)["status"] != "running")
        return self.state(job)

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, "It never happened."
            time.sleep(0.05)

    def text_of(self, name):
        return (self.folder / name).read_text(encoding="utf-8")


def serving(place):
    folder = place / "my project"
    folder.mkdir()
    (folder / "mine.phon").write_text(GRAMMAR, encoding="utf-8")
    workbench = Workbench(folder)
    yield workbench
    workbench.crash()


@pytest.fixture
def workbench(tmp_path):
    yield from serving(tmp_path)


@pytest.fixture(scope="module")
def module_workbench(tmp_path_factory):
    yield from serving(tmp_path_factory.mktemp("workbench"))


# While Playwright runs, no other test in this process can start an event loop: hence the scope.
@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("needs chromium on the PATH")
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        yield browser
        browser.close()


@pytest.fixture
def page(browser, workbench):
    """The open page. Any script error, breach of its policy or outside request fails the test."""
    context = browser.new_context(viewport={"width": 1024, "height": 720})
    context.set_default_timeout(PATIENCE * 1000)
    page, faults, own = context.new_page(), [], f"http://{workbench.host}/"
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
    page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
    page.goto(workbench.link)
    expect(page.get_by_role("navigation")).to_be_visible()
    yield page
    context.close()
    assert faults == []
