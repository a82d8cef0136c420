// The language server, over a socket that is opened again whenever it drops.

import { LSPClient, serverCompletion, serverDiagnostics } from "@codemirror/lsp-client";
import { signal } from "@preact/signals";
import { online } from "../api";
import { listing } from "../storage";
import { hovers } from "./hover";

const RETRY_MS = 1000;

/** Changes each time that a language server is ready, and is 0 while there is none. */
export const session = signal(0);

export const client = new LSPClient({
  rootUri: listing.value.uri,
  timeout: 20_000,
  extensions: [serverCompletion(), hovers, serverDiagnostics()],
});

export function uriOf(name: string): string {
  return `${listing.value.uri}/${name.split("/").map(encodeURIComponent).join("/")}`;
}

export function connect(): void {
  const socket = new WebSocket(new URL("api/editor", location.href.replace(/^http/, "ws")));
  const handlers = new Set<(message: string) => void>();
  socket.onmessage = (event) => {
    for (const handler of handlers) handler(event.data);
  };
  socket.onopen = async () => {
    client.connect({
      send: (message) => socket.send(message),
      subscribe: (handler) => handlers.add(handler),
      unsubscribe: (handler) => handlers.delete(handler),
    });
    await client.initializing;
    session.value = performance.now();
  };
  socket.onclose = () => {
    session.value = 0;
    if (client.connected) client.disconnect();
    const retry = () => (online.value ? connect() : setTimeout(retry, RETRY_MS));
    setTimeout(retry, RETRY_MS);
  };
}
