"""The protocol's side: which buffers are open, and who answers each request."""

import asyncio
import gc
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from phonodsl.lsp.buffer import Buffer
from phonodsl.lsp.completion import TRIGGERS, complete
from phonodsl.lsp.diagnostics import diagnose
from phonodsl.lsp.formatting import format_buffer
from phonodsl.lsp.hover import hover
from phonodsl.version import VERSION

_SETTLING = 0.005
"""Seconds to wait for edits that have queued up, so that only the last of them is checked."""


class GrammarServer(LanguageServer):
    def __init__(self) -> None:
        # pygls would misplace a partial edit below a form feed or U+2028, which it takes for
        # line ends and editors don't. Grammars are small, so editors send the whole text.
        super().__init__("phonodsl", VERSION, types.TextDocumentSyncKind.Full)
        self.buffers: dict[str, Buffer] = {}
        self.checks: dict[str, asyncio.TimerHandle] = {}
        self.exit_status = 1

    def buffer(self, uri: str) -> Buffer:
        if uri not in self.buffers:
            document, path = self.workspace.get_text_document(uri), to_fs_path(uri)
            self.buffers[uri] = Buffer(
                uri, Path(path) if path else None, document.source, document.position_codec
            )
        return self.buffers[uri]

    def forget(self, uri: str) -> None:
        self.buffers.pop(uri, None)
        if check := self.checks.pop(uri, None):
            check.cancel()

    def refresh(self, uri: str) -> None:
        self.forget(uri)
        self.checks[uri] = asyncio.get_running_loop().call_later(_SETTLING, self._publish, uri)

    def _publish(self, uri: str) -> None:
        version = self.workspace.get_text_document(uri).version
        found = types.PublishDiagnosticsParams(uri, diagnose(self.buffer(uri)), version)
        self.text_document_publish_diagnostics(found)


server = GrammarServer()


@server.feature(types.INITIALIZED)
def _initialized(params: types.InitializedParams) -> None:
    # Otherwise every few keystrokes wait while the collector walks through all the libraries.
    gc.freeze()


@server.feature(types.SHUTDOWN)
def _shutdown(params: None) -> None:
    """The protocol asks for status 0 only if the editor asked for a shutdown before the exit."""
    server.exit_status = 0


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def _opened(params: types.DidOpenTextDocumentParams) -> None:
    server.refresh(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def _changed(params: types.DidChangeTextDocumentParams) -> None:
    server.refresh(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def _saved(params: types.DidSaveTextDocumentParams) -> None:
    _refresh_all()


@server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def _changed_on_disk(params: types.DidChangeWatchedFilesParams) -> None:
    _refresh_all()


def _refresh_all() -> None:
    """Any open grammar may include the file that changed, or take its features from it."""
    for uri in list(server.checks):
        server.refresh(uri)


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def _closed(params: types.DidCloseTextDocumentParams) -> None:
    uri = params.text_document.uri
    server.forget(uri)
    server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))


@server.feature(types.TEXT_DOCUMENT_HOVER)
def _hover(params: types.HoverParams) -> types.Hover | None:
    buffer = server.buffer(params.text_document.uri)
    return hover(buffer, buffer.positions.offset(params.position))


@server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(list(TRIGGERS)))
def _completion(params: types.CompletionParams) -> list[types.CompletionItem]:
    buffer = server.buffer(params.text_document.uri)
    return complete(buffer, buffer.positions.offset(params.position))


@server.feature(types.TEXT_DOCUMENT_DEFINITION)
def _definition(params: types.DefinitionParams) -> types.Location | None:
    buffer = server.buffer(params.text_document.uri)
    return buffer.definition(buffer.positions.offset(params.position))


@server.feature(types.TEXT_DOCUMENT_FORMATTING)
def _formatting(params: types.DocumentFormattingParams) -> list[types.TextEdit]:
    return format_buffer(server.buffer(params.text_document.uri))
