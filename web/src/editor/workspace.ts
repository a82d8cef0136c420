// The one open grammar, its editor, and the tableau that follows each keystroke.

import type { EditorView } from "@codemirror/view";
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { latestOnly, messageOf, online, query } from "../api";
import type { TableauData } from "../parts/Tableau";
import { grammarName, stampOf } from "../project";
import { kept, listing } from "../storage";
import { client, connect, session, uriOf } from "./connection";
import { GrammarFile } from "./grammar-file";
import { type Contexts, highlighting } from "./highlighting";
import { makeView } from "./view";

export type TypedGrammar = { name: string; text: string };

export const openGrammar = signal<GrammarFile | null>(null);
export const openFault = signal("");
export const view = signal<EditorView | null>(null);

/** The last text that had no errors, and its tableau. They are `stale` while the text has some. */
export const soundGrammar = signal<TypedGrammar | null>(null);
export const tableau = signal<TableauData | null>(null);
export const stale = signal(false);

/** By grammar. Until the user adds or removes one, they are the grammar's own examples. */
export const testWords = kept<Record<string, string[]>>("test words", {});
export const wordInHand = kept("word in hand", "");

export function startEditing(): void {
  connect();
  followChoice();
  followTyping();
  followFiles();
}

function followChoice(): void {
  const inTurn = latestOnly();
  // A file that could not be opened is tried again when it changes.
  const retry = computed(() => openFault.value && stampOf(grammarName.value));
  effect(() => {
    const name = grammarName.value;
    retry.value;
    untracked(() => inTurn(() => open(name)));
  });
}

async function open(name: string): Promise<void> {
  if (openGrammar.value?.name === name) return;
  await openGrammar.value?.save();
  view.value?.destroy();
  batch(() => {
    openGrammar.value = view.value = soundGrammar.value = tableau.value = null;
    stale.value = false;
  });
  if (!name) return;
  try {
    const [file, { contexts }] = await Promise.all([
      GrammarFile.open(name),
      query<{ contexts: Contexts }>("syntax"),
    ]);
    batch(() => {
      view.value = makeView(file, highlighting(contexts));
      openGrammar.value = file;
      openFault.value = "";
    });
  } catch (error) {
    openFault.value = messageOf(error);
  }
}

/** The other files, any of which the grammar may include. */
const otherFiles = computed(() =>
  JSON.stringify(listing.value.files.filter((file) => file.name !== grammarName.value)),
);

function followTyping(): void {
  const inTurn = computed(() => session.value && latestOnly());
  effect(() => {
    otherFiles.value;
    if (session.value) client.notification("workspace/didChangeWatchedFiles", { changes: [] });
  });
  effect(() => {
    const file = openGrammar.value;
    if (!file || !inTurn.value) return;
    const { name, text } = { name: file.name, text: file.text.value };
    const params = {
      textDocument: { uri: uriOf(name) },
      name,
      words: testWords.value[name] ?? null,
      extra: wordInHand.value.trim(),
    };
    otherFiles.value;
    inTurn.value(async () => {
      await Promise.resolve(); // The editor is still in the middle of its update.
      client.sync();
      const found = await client
        .request<object, TableauData | null>("phonodsl/tableau", params)
        .catch(() => null);
      if (openGrammar.value !== file) return;
      batch(() => {
        stale.value = !found;
        if (!found) return;
        if (JSON.stringify(found) !== JSON.stringify(tableau.value)) tableau.value = found;
        soundGrammar.value = { name, text };
      });
    });
  });
}

function followFiles(): void {
  const stamp = computed(() => stampOf(grammarName.value));
  effect(() => {
    stamp.value;
    openGrammar.value?.checkFile();
  });
  effect(() => {
    if (online.value) openGrammar.peek()?.save();
  });
  addEventListener(
    "beforeunload",
    (event) => openGrammar.value?.isAtRisk && event.preventDefault(),
  );
  document.addEventListener("visibilitychange", () => openGrammar.value?.save());
}
