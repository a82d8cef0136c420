"""A real client, which runs `phonodsl lsp` and talks to it over standard input and output."""

import asyncio
import itertools
import re
import sys
from collections import defaultdict

import pytest
from lsprotocol import types
from pygls.lsp.client import LanguageClient

PATIENCE = 60


def units(text, encoding="utf-16-le"):
    return len(text.encode(encoding)) // len(" ".encode(encoding))


class Editor:
    def __init__(self, encodings=None):
        self.loop = asyncio.new_event_loop()
        self.client = LanguageClient("tests", "1")
        self.published = defaultdict(asyncio.Queue)
        self.numbers = itertools.count(1)

        @self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def published(params):
            self.published[params.uri].put_nowait(params)

        self.wait(self.client.start_io(sys.executable, "-m", "phonodsl", "lsp", "--stdio"))
        general = types.GeneralClientCapabilities(position_encodings=encodings)
        self.ask("initialize", types.InitializeParams(types.ClientCapabilities(general=general)))
        self.tell("initialized", types.InitializedParams())

    def wait(self, awaitable):
        return self.loop.run_until_complete(asyncio.wait_for(awaitable, PATIENCE))

    def ask(self, method, params):
        async def ask():
            return await self.client.protocol.send_request_async(method, params)

        return self.wait(ask())

    def tell(self, method, params):
        async def tell():
            self.client.protocol.notify(method, params)

        self.wait(tell())

    def open(self, text, path=None):
        return File(
            self, path.as_uri() if path else f"untitled:Untitled-{next(self.numbers)}", text
        )

    def quit(self):
        self.ask("shutdown", None)
        self.tell("exit", None)
        self.wait(self.client.stop())
        self.loop.close()


class File:
    """A `‸` in the text marks the cursor."""

    def __init__(self, editor, uri, text):
        self.editor, self.uri, self.version = editor, uri, 0
        self.name = types.TextDocumentIdentifier(uri)
        self.text = text.replace("‸", "")
        lines = re.split("\r\n|\r|\n", text.partition("‸")[0])
        self.cursor = types.Position(len(lines) - 1, units(lines[-1]))
        item = types.TextDocumentItem(uri, "phon", 0, self.text)
        editor.tell("textDocument/didOpen", types.DidOpenTextDocumentParams(item))

    def change(self, text):
        self.text, self.version = text, self.version + 1
        name = types.VersionedTextDocumentIdentifier(self.version, self.uri)
        changes = [types.TextDocumentContentChangeWholeDocument(text)]
        self.editor.tell("textDocument/didChange", types.DidChangeTextDocumentParams(name, changes))

    def diagnostics(self):
        """The next to be published for the text as it now is."""
        while True:
            published = self.editor.wait(self.editor.published[self.uri].get())
            if published.version in (self.version, None):
                return list(published.diagnostics)

    def hover(self):
        return self.editor.ask("textDocument/hover", types.HoverParams(self.name, self.cursor))

    def definition(self):
        params = types.DefinitionParams(self.name, self.cursor)
        return self.editor.ask("textDocument/definition", params)

    def completions(self):
        params = types.CompletionParams(self.name, self.cursor)
        return {item.label: item for item in self.editor.ask("textDocument/completion", params)}

    def formatting(self):
        params = types.DocumentFormattingParams(self.name, types.FormattingOptions(2, True))
        return list(self.editor.ask("textDocument/formatting", params))

    def split(self, range_, encoding="utf-16-le"):
        """The text before, in and after a range, counted independently of the server."""
        starts = [0, *(end.end() for end in re.finditer("\r\n|\r|\n", self.text))]
        width = len(" ".encode(encoding))

        def offset(position):
            rest = self.text[starts[position.line] :].encode(encoding)
            return starts[position.line] + len(rest[: width * position.character].decode(encoding))

        start, end = offset(range_.start), offset(range_.end)
        return self.text[:start], self.text[start:end], self.text[end:]

    def edited(self, edit):
        before, _, after = self.split(edit.range)
        return before + edit.new_text + after


@pytest.fixture(scope="session")
def editor():
    editor = Editor()
    yield editor
    editor.quit()


@pytest.fixture
def utf8_editor():
    editor = Editor(["utf-8"])
    yield editor
    editor.quit()
