// CodeMirror, set up for one grammar.

import { acceptCompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { forEachDiagnostic, lintKeymap, setDiagnosticsEffect } from "@codemirror/lint";
import { formatKeymap, jumpToDefinitionKeymap } from "@codemirror/lsp-client";
import type { Extension } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { signal } from "@preact/signals";
import { client, uriOf } from "./connection";
import type { GrammarFile } from "./grammar-file";

export type Problem = { severity: string; message: string; line: number; from: number };

export const problems = signal<Problem[]>([]);
export const cursorLine = signal(1);

export function makeView(file: GrammarFile, colours: Extension): EditorView {
  problems.value = [];
  const save = () => Boolean(file.save());
  const view = new EditorView({
    doc: file.text.value,
    extensions: [
      EditorView.cspNonce.of(document.querySelector<HTMLElement>("[nonce]")?.nonce ?? ""),
      EditorView.contentAttributes.of({ "aria-label": `The text of ${file.name}`, tabindex: "0" }),
      // Text from a PDF can hold control codes, and a file with those would not open again.
      EditorView.clipboardInputFilter.of((text) => text.replace(/[^\P{Cc}\t\r\n]/gu, "")),
      colours,
      lineNumbers(),
      EditorView.lineWrapping,
      history(),
      bracketMatching(),
      highlightActiveLine(),
      client.plugin(uriOf(file.name), "phon"),
      keymap.of([
        { key: "Mod-s", run: save },
        { key: "Tab", run: acceptCompletion },
        ...defaultKeymap,
        ...historyKeymap,
        ...lintKeymap,
        ...formatKeymap,
        ...jumpToDefinitionKeymap,
      ]),
      EditorView.updateListener.of(({ state, docChanged, selectionSet, transactions }) => {
        if (docChanged) file.edited(state.doc.toString());
        if (selectionSet) cursorLine.value = state.doc.lineAt(state.selection.main.head).number;
        if (transactions.some((each) => each.effects.some((e) => e.is(setDiagnosticsEffect)))) {
          const found: Problem[] = [];
          forEachDiagnostic(state, ({ severity, message }, from) => {
            found.push({ severity, message, from, line: state.doc.lineAt(from).number });
          });
          problems.value = found;
        }
      }),
    ],
  });
  file.replace = (text) => replaceText(view, text);
  return view;
}

/** Only what differs is replaced, so that the cursor keeps its place. Returns where that is. */
export function replaceText(view: EditorView, text: string): number {
  const old = view.state.doc.toString();
  const shorter = Math.min(old.length, text.length);
  let from = 0;
  let fromEnd = 0;
  while (from < shorter && old[from] === text[from]) from++;
  while (from + fromEnd < shorter && old.at(-1 - fromEnd) === text.at(-1 - fromEnd)) fromEnd++;
  const insert = text.slice(from, text.length - fromEnd);
  view.dispatch({ changes: { from, to: old.length - fromEnd, insert } });
  return from + insert.trimEnd().length;
}

export function moveTo(view: EditorView, position: number): void {
  const effects = EditorView.scrollIntoView(position, { y: "center" });
  view.dispatch({ selection: { anchor: position }, effects });
}
