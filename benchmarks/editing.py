"""Print the median seconds from an edit to its diagnostics, through a real language client."""

import asyncio
import statistics
import sys
import time
from pathlib import Path

from lsprotocol import types
from pygls.lsp.client import LanguageClient


async def edit_time(path: Path) -> float:
    client, published = LanguageClient("benchmarks", "1"), asyncio.Queue()

    @client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    def receive(params: types.PublishDiagnosticsParams) -> None:
        published.put_nowait(params)

    await client.start_io(sys.executable, "-m", "phonodsl", "lsp")
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
    client.initialized(types.InitializedParams())
    uri, text = path.resolve().as_uri(), path.read_text(encoding="utf-8")
    item = types.TextDocumentItem(uri, "phon", 0, text)
    client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    await published.get()
    times = []
    for version in range(1, 31):
        change = types.TextDocumentContentChangeWholeDocument(f"{text}*[] # weight {version}\n")
        name = types.VersionedTextDocumentIdentifier(version, uri)
        start = time.perf_counter()
        client.text_document_did_change(types.DidChangeTextDocumentParams(name, [change]))
        await published.get()
        times.append(time.perf_counter() - start)
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()
    return statistics.median(times)


if __name__ == "__main__":
    print(asyncio.run(edit_time(Path(sys.argv[1]))))
