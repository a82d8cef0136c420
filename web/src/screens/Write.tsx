import { formatDocument } from "@codemirror/lsp-client";
import { useLayoutEffect, useRef } from "preact/hooks";
import { moveTo, problems } from "../editor/view";
import { openFault, openGrammar, stale, tableau, view } from "../editor/workspace";
import { Constraints, chooseConstraint } from "../parts/Constraints";
import { Button, Tabs } from "../parts/Controls";
import { Empty, Fault, Prose } from "../parts/Messages";
import { Palette } from "../parts/Palette";
import { Sounds } from "../parts/Sounds";
import { TestWords } from "../parts/TestWords";
import { grammarName, screen } from "../project";
import { kept } from "../storage";

const PANELS = { tableau: "Test words", constraints: "Constraints", sounds: "Sounds" };
const STATUS = { saved: "Saved", unsaved: "Saving…", conflict: "Not saved", failed: "Not saved" };

const panel = kept<keyof typeof PANELS>("panel", "tableau");
const showsPalette = kept("palette", false);

function showConstraint(name: string): void {
  panel.value = "constraints";
  chooseConstraint(name);
}

export function NoGrammar() {
  return (
    <Empty title="No grammar is open">
      <p>
        Choose one under Grammar, above. To make one, open an example or draft it from your words.
      </p>
      <div class="buttons">
        <Button kind="primary" onClick={() => (screen.value = "Project")}>
          See the examples
        </Button>
        <Button onClick={() => (screen.value = "Data")}>Draft from words</Button>
      </div>
    </Empty>
  );
}

export function Write() {
  const file = openGrammar.value;
  if (!grammarName.value)
    return (
      <main>
        <NoGrammar />
      </main>
    );
  if (!file)
    return (
      <main class="pane">
        <Fault text={openFault.value} />
      </main>
    );
  return (
    <main class="halves">
      <section class="editor" aria-label="Editor">
        <header class="bar">
          <h1>{file.name}</h1>
          <span class={`saving ${file.status.value}`}>{STATUS[file.status.value]}</span>
          <Button kind="quiet" onClick={() => view.value && formatDocument(view.value)}>
            Tidy
          </Button>
          <button
            type="button"
            class="quiet"
            aria-pressed={showsPalette.value}
            onClick={() => (showsPalette.value = !showsPalette.value)}
          >
            <span class="form" aria-hidden="true">
              ʃ ə α
            </span>{" "}
            Symbols
          </button>
        </header>
        {showsPalette.value && <Palette />}
        <Editor />
        <Problems />
      </section>
      <section class="pane side">
        <Tabs label="Beside the editor" chosen={panel} tabs={PANELS} />
        {stale.value && !tableau.value && (
          <p class="hint">This fills in once the grammar's errors are mended.</p>
        )}
        {panel.value === "tableau" && <TestWords onChoose={showConstraint} />}
        {panel.value === "constraints" && tableau.value && <Constraints />}
        {panel.value === "sounds" && <Sounds />}
      </section>
    </main>
  );
}

/** The editor lives on while other screens are shown, with its cursor and its undo history. */
function Editor() {
  const place = useRef<HTMLDivElement>(null);
  const editor = view.value;
  useLayoutEffect(() => {
    if (!editor) return;
    place.current?.replaceChildren(editor.dom);
    moveTo(editor, editor.state.selection.main.head);
  }, [editor]);
  return <div class="text" ref={place} />;
}

function Problems() {
  const goTo = (position: number) => {
    if (!view.value) return;
    moveTo(view.value, Math.min(position, view.value.state.doc.length));
    view.value.focus();
  };
  const count = tableau.value?.constraints.length;
  return (
    <section class="problems" aria-label="Problems" aria-live="polite">
      {problems.value.map(({ severity, message, line, from }, n) => (
        <button key={n} type="button" class={severity} onClick={() => goTo(from)}>
          <b>Line {line}</b>
          <span>
            <Prose text={message} />
          </span>
        </button>
      ))}
      {!problems.value.length && (
        <p>
          {count === undefined || stale.value
            ? "Checking…"
            : `No problems. ${count} constraint${count === 1 ? "" : "s"}.`}
        </p>
      )}
    </section>
  );
}
