// Words against the constraints that they violate. A constraint's colour marks its places.

import { useState } from "preact/hooks";
import { Button } from "./Controls";
import { Prose } from "./Messages";

export type ConstraintRow = { name: string; source: string; weight: string; line?: number };
type Violation = { constraint: number; place: number[] };
export type WordRow = {
  form: string;
  fault?: string;
  symbols?: string[];
  violations?: Violation[];
  accepted?: boolean;
  penalty?: string;
  /** What a learned grammar's detail costs, which is shown as one sum. */
  detail?: string;
};
export type TableauData = {
  constraints: ConstraintRow[];
  words: WordRow[];
  examples?: string[];
  omitted: number;
  weighted: boolean;
  unweighted: boolean;
  command: string[];
};

const COLOURS = 6;
const HEADINGS_LEVEL_UP_TO = 2;

type Mark = { place: number[]; colour: number; name?: string; faint?: boolean };

/** A word between its boundaries, with a line under the symbols of each violation. */
export function MarkedWord({ symbols, marks }: { symbols: string[]; marks: Mark[] }) {
  const lanes: number[] = [];
  const lines = marks
    .toSorted((a, b) => (a.place[0] ?? 0) - (b.place[0] ?? 0))
    .flatMap(({ place, colour, name, faint }) => {
      const [first, last] = [Math.min(...place), Math.max(...place)];
      const free = lanes.findIndex((end) => end < first);
      const lane = free < 0 ? lanes.length : free;
      lanes[lane] = last;
      // On a tier, a violation passes over symbols, under which its line is thin.
      return symbols
        .slice(first, last + 1)
        .map((symbol, n) => (
          <i
            key={`${lane} ${first + n}`}
            class={`colour-${colour % COLOURS} ${place.includes(first + n) || symbol === "." ? "" : "passed"}`}
            data-first={n === 0 || undefined}
            data-last={first + n === last || undefined}
            data-faint={faint || undefined}
            title={name}
            style={{ gridRow: lane + 2, gridColumn: first + n + 1 }}
          />
        ));
    });
  const marked = new Set(marks.flatMap((mark) => (mark.faint ? [] : mark.place)));
  return (
    <span class="word">
      {symbols.map((symbol, n) => {
        const Symbol_ = marked.has(n) ? "mark" : "span";
        return (
          <Symbol_ key={n} class={symbol === "#" ? "edge" : undefined}>
            {symbol}
          </Symbol_>
        );
      })}
      {lines}
    </span>
  );
}

type Props = {
  tableau: TableauData;
  onChoose?: (constraint: string) => void;
  onRemove?: (row: number) => void;
};

export function Tableau({ tableau, onChoose, onRemove }: Props) {
  const { constraints, words, weighted } = tableau;
  const [pointed, setPointed] = useState<number | null>(null);
  const all = words.flatMap((word) => word.violations?.map((each) => each.constraint) ?? []);
  const violated = [...new Set(all)].sort((a, b) => a - b);
  const hasDetail = words.some((word) => word.detail);
  const pointing = (constraint: number) => ({
    onMouseEnter: () => setPointed(constraint),
    onMouseLeave: () => setPointed(null),
  });

  const marksOf = (word: WordRow): Mark[] =>
    (word.violations ?? []).map(({ constraint, place }) => ({
      place,
      colour: violated.indexOf(constraint),
      name: constraints[constraint]?.name,
      faint: pointed !== null && pointed !== constraint,
    }));

  const cells = (word: WordRow) => (
    <>
      {violated.map((constraint, n) => {
        const count = word.violations?.filter((each) => each.constraint === constraint).length ?? 0;
        return (
          <td
            key={constraint}
            class={`count colour-${n % COLOURS}`}
            {...(count ? pointing(constraint) : {})}
          >
            {weighted || count > 3 ? count || "" : "∗".repeat(count)}
          </td>
        );
      })}
      {hasDetail && <td class="detail">{word.detail}</td>}
      <td class={`verdict ${word.violations?.length || word.detail ? "bad" : "good"}`}>
        {weighted ? word.penalty : word.accepted ? "yes" : "no"}
      </td>
    </>
  );

  return (
    <div class="wide">
      <table class={`tableau ${violated.length > HEADINGS_LEVEL_UP_TO ? "turned" : ""}`}>
        <thead>
          <tr>
            <td />
            {violated.map((constraint, n) => {
              const { name = "", source } = constraints[constraint] ?? {};
              return (
                <th
                  key={name}
                  scope="col"
                  class={`colour-${n % COLOURS}`}
                  {...pointing(constraint)}
                >
                  {onChoose ? (
                    <button type="button" title={source} onClick={() => onChoose(name)}>
                      <span>{name}</span>
                    </button>
                  ) : (
                    <span title={source}>{name}</span>
                  )}
                </th>
              );
            })}
            {hasDetail && (
              <th scope="col" title="The learned detail, summed">
                <span>detail</span>
              </th>
            )}
            <th scope="col" class="verdict">
              {weighted ? "penalty" : "accepted"}
            </th>
          </tr>
          {weighted && violated.length > 0 && (
            <tr class="weights">
              <th scope="row">weight</th>
              {violated.map((constraint) => (
                <td key={constraint}>{constraints[constraint]?.weight}</td>
              ))}
              {hasDetail && <td />}
              <td class="verdict" />
            </tr>
          )}
        </thead>
        <tbody>
          {words.map((word, row) => (
            <tr key={row}>
              <th scope="row">
                {onRemove && (
                  <Button kind="quiet" label={`Remove ${word.form}`} onClick={() => onRemove(row)}>
                    ×
                  </Button>
                )}
                <MarkedWord symbols={word.symbols ?? [word.form]} marks={marksOf(word)} />
              </th>
              {word.fault ? (
                <td class="fault" colSpan={violated.length + (hasDetail ? 2 : 1)}>
                  <Prose text={word.fault.trim()} />
                </td>
              ) : (
                cells(word)
              )}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
