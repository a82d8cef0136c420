// The inventory as charts. Choosing segments shows their natural class.

import { signal } from "@preact/signals";
import { useQuery } from "../api";
import { soundGrammar, view } from "../editor/workspace";
import { screen } from "../project";
import { Command } from "./Command";
import { Button, moveByArrows } from "./Controls";
import { Fault } from "./Messages";

type Chart = { title: string; rows: string[]; columns: string[]; cells: string[][][] };
type SegmentClass = { description: string; natural: boolean; name: string; members: string };

const SHORT: Record<string, string> = {
  labiodental: "lab-dent.",
  alveolar: "alv.",
  postalveolar: "post-alv.",
  retroflex: "retr.",
  pharyngeal: "phar.",
  approximant: "approx.",
  other: "",
};

const chosen = signal<string[]>([]);

function toggle(segment: string): void {
  const others = chosen.value.filter((each) => each !== segment);
  chosen.value = others.length < chosen.value.length ? others : [...others, segment];
}

/** At the cursor or, if the user has not put it anywhere yet, on a new last line. */
function insert(text: string): void {
  const editor = view.value;
  if (!editor) return;
  const { doc, selection } = editor.state;
  const opening = `${doc.line(doc.lines).length ? "\n" : ""}*`;
  if (selection.main.to === 0) editor.dispatch({ selection: { anchor: doc.length } });
  const inserted = selection.main.to === 0 ? opening + text : text;
  editor.dispatch(editor.state.replaceSelection(inserted), { scrollIntoView: true });
  chosen.value = [];
  screen.value = "Write";
  requestAnimationFrame(() => editor.focus());
}

export function Sounds() {
  const grammar = soundGrammar.value;
  const { answer, fault } = useQuery<{ charts: Chart[] }>("charts", grammar && { grammar });
  const all = answer?.charts.flatMap((chart) => chart.cells.flat(2)) ?? [];
  const segments = chosen.value.filter((each) => all.includes(each));
  const asked = grammar && segments.length ? { grammar, segments } : null;
  const described = useQuery<{ classes: SegmentClass[] }>("natural-class", asked);
  const [exact, wider] = (asked && described.answer?.classes) || [];
  const implied = wider?.members.split(" ") ?? [];

  const button = (segment: string) => (
    <button
      key={segment}
      type="button"
      class={implied.includes(segment) ? "implied" : undefined}
      aria-pressed={segments.includes(segment)}
      tabIndex={segment === all[0] ? 0 : -1}
      onClick={() => toggle(segment)}
    >
      {segment}
    </button>
  );

  return (
    <>
      <Fault text={fault ?? described.fault} />
      <div class="scrolling charts" role="toolbar" aria-label="Segments" onKeyDown={moveByArrows}>
        {answer?.charts.map(({ title, rows, columns, cells }) => (
          <table key={title} class="chart">
            <caption>{title}</caption>
            <thead>
              <tr>
                <td />
                {columns.map((column) => (
                  <th key={column} scope="col" title={column}>
                    {SHORT[column] ?? column}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows.map((row, n) => (
                <tr key={row}>
                  <th scope="row">{SHORT[row] ?? row}</th>
                  {cells[n]?.map((cell, column) => (
                    <td key={column} class={cell.length > 2 ? undefined : "pair"}>
                      {cell.map(button)}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        ))}
      </div>
      <section class="natural-class" aria-label="Natural class" aria-live="polite">
        {exact ? (
          <>
            <header>
              <h3>{exact.natural ? "A natural class" : "Not a natural class"}</h3>
              <Button kind="link" onClick={() => (chosen.value = [])}>
                Clear
              </Button>
            </header>
            <Description of={exact} />
            {wider && (
              <p class="hint">The smallest one that has them adds the outlined segments:</p>
            )}
            {wider && <Description of={wider} />}
            <Command words={described.answer?.command} />
          </>
        ) : (
          <p class="hint">Choose some segments to see the features that pick them out.</p>
        )}
      </section>
    </>
  );
}

function Description({ of: { description, name } }: { of: SegmentClass }) {
  return (
    <div class="description">
      <div>
        <code>{description}</code>
        {name && <span class="faint"> which you call {name}</span>}
      </div>
      <Button label={`Insert ${description}`} onClick={() => insert(description)}>
        Insert
      </Button>
    </div>
  );
}
