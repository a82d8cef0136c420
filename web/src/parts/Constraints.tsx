// The grammar's constraints, and the chosen one's counts and exceptions in the corpus.

import { effect, signal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { useQuery } from "../api";
import { cursorLine, moveTo } from "../editor/view";
import { soundGrammar, stale, tableau, view } from "../editor/workspace";
import { unknown, words } from "../project";
import { Command } from "./Command";
import { moveByArrows } from "./Controls";
import { LongList } from "./LongList";
import { Empty, Fault, Prose, Remarks } from "./Messages";
import { MarkedWord } from "./Tableau";

type Exception = { symbols: string[]; places: number[][]; count: string; label: string };
type Counts = {
  name: string;
  total: number;
  gloss: string;
  of: string;
  observed: string;
  chance: string | null;
  rows: Exception[];
};

const chosen = signal("");

effect(() => {
  const here = tableau.value?.constraints.find(({ line }) => line === cursorLine.value);
  if (here) chosen.value = here.name;
});

export function chooseConstraint(name: string): void {
  chosen.value = name;
  const line = tableau.value?.constraints.find((each) => each.name === name)?.line;
  const lines = view.value?.state.doc;
  if (view.value && lines && line && line <= lines.lines) moveTo(view.value, lines.line(line).from);
}

export function Constraints() {
  const constraints = tableau.value?.constraints ?? [];
  const name = constraints.some((each) => each.name === chosen.value) ? chosen.value : "";
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (name)
      list.current?.querySelector("[aria-pressed=true]")?.scrollIntoView({ block: "nearest" });
  }, [name]);

  if (!constraints.length) {
    return (
      <Empty title="No constraints yet">
        <p>
          A star bans a sequence, and <code>#</code> is the edge of the word. Try a line such as{" "}
          <code>constraint NoCoda: *C #</code>
        </p>
      </Empty>
    );
  }
  return (
    <>
      <div
        class={`constraints ${stale.value ? "stale" : ""}`}
        role="toolbar"
        aria-label="Constraints"
        ref={list}
        onKeyDown={moveByArrows}
      >
        {constraints.map((each, n) => (
          <button
            key={each.name}
            type="button"
            aria-pressed={each.name === name}
            tabIndex={(name ? each.name === name : n === 0) ? 0 : -1}
            onClick={() => chooseConstraint(each.name)}
          >
            {each.name !== each.source && <span>{each.name}</span>}
            <code>{each.source}</code>
            <small>{each.weight}</small>
          </button>
        ))}
      </div>
      <Exceptions name={name} />
    </>
  );
}

function Exceptions({ name }: { name: string }) {
  const keywords = {
    grammar: soundGrammar.value,
    words: words.value,
    name,
    unknown: unknown.value,
  };
  const ready = keywords.grammar && keywords.words;
  const { answer, fault, waiting } = useQuery<Counts>(
    "exceptions",
    ready && { ...keywords, start: 0 },
  );
  if (!words.value) {
    return <p class="hint">Choose a list under Words, above, to see which words violate each.</p>;
  }
  if (fault)
    return (
      <div class="scrolling">
        <Fault text={fault} />
      </div>
    );
  if (!name) return <p class="hint">Choose a constraint to see which words violate it.</p>;
  if (!answer?.name) return <p class="hint">Reading {words.value.name}…</p>;
  return (
    <section class="exceptions" aria-label={`Exceptions to ${answer.name}`} aria-busy={waiting}>
      <p class="gloss">
        <Prose text={answer.gloss} />
      </p>
      <dl class="figures">
        <div>
          <dd>{answer.observed}</dd>
          <dt>of {answer.of} words break it</dt>
        </div>
        <div title="What the segments' frequencies alone would give">
          <dd>{answer.chance ?? "–"}</dd>
          <dt>would by chance</dt>
        </div>
      </dl>
      <Remarks of={{ ...answer, notes: [] }} />
      {answer.total ? (
        <LongList<Exception>
          key={answer.name}
          label="The words that violate it"
          task="exceptions"
          keywords={keywords}
          first={answer.rows}
          total={answer.total}
          header={
            <>
              <th class="widest">exception</th>
              <th />
              <th class="r narrow">count</th>
            </>
          }
        >
          {({ symbols, places, label, count }) => (
            <>
              <td>
                <MarkedWord
                  symbols={symbols}
                  marks={places.map((place) => ({ place, colour: 0 }))}
                />
              </td>
              <td class="faint">{label}</td>
              <td class="r">{count}</td>
            </>
          )}
        </LongList>
      ) : (
        <p class="hint scrolling">It has no exceptions.</p>
      )}
      <Command words={answer.command} />
    </section>
  );
}
