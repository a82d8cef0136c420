// One model's scores against the ratings. A click or the arrow keys choose an item.

import { useMemo, useState } from "preact/hooks";
import type { TypedGrammar } from "../editor/workspace";

export type Items = { forms: string[]; groups: string[]; ratings: (number | null)[] };
/** A score is null if it is infinitely bad. `expected` is the rating that a score predicts. */
export type Plot = {
  model: string;
  axis: string;
  scores: (number | null)[];
  expected: (number | null)[];
  forms: string[];
  grammar: TypedGrammar | null;
};
type Point = { item: number; x: number; y: number };

const [WIDTH, HEIGHT] = [330, 270];
const [LEFT, RIGHT, TOP, BOTTOM] = [44, WIDTH - 10, 8, HEIGHT - 38];
const COLOURS = 6;
const LABELLED = 4;

/** The groups that get a colour each: none, if there are too many to tell apart. */
export function groupsOf(items: Items): string[] {
  const groups = [...new Set(items.groups)];
  return groups.length > 1 && groups.length <= COLOURS ? groups : [];
}

function scale(numbers: (number | null)[], from: number, to: number) {
  const known = numbers.filter((each) => each !== null);
  const low = known.reduce((a, b) => Math.min(a, b), known[0] ?? 0);
  const high = known.reduce((a, b) => Math.max(a, b), low);
  const range = high - low || 1;
  const floor = known.length < numbers.length ? low - 0.15 * range : low;
  const [start, end] = [floor - 0.05 * range, low + 1.05 * range];
  const power = 10 ** Math.floor(Math.log10(range / 5));
  const step = power * ([1, 2, 5].find((each) => each * power * 5.5 >= range) ?? 10);
  const first = Math.ceil((low - 0.05 * range) / step);
  const count = Math.floor(end / step) - first + 1;
  const ticks = Array.from({ length: count }, (_, n) =>
    Number(((first + n) * step).toPrecision(10)),
  );
  const place = (value: number | null) =>
    from + (((value ?? floor) - start) / (end - start)) * (to - from);
  return { place, ticks, hasFloor: floor < low };
}

function layOut(items: Items, plot: Plot) {
  const across = scale(plot.scores, LEFT, RIGHT);
  const up = scale(
    items.ratings.filter((each) => each !== null),
    BOTTOM,
    TOP,
  );
  const points = items.ratings
    .flatMap((rating, item) =>
      rating === null
        ? []
        : { item, x: across.place(plot.scores[item] ?? null), y: up.place(rating) },
    )
    .sort((a, b) => a.x - b.x || b.y - a.y);
  const onLine = ({ item }: Point) => up.place(plot.expected[item] ?? null);
  const miss = (point: Point) => Math.abs(point.y - onLine(point));
  const worst: Point[] = [];
  for (const point of points.toSorted((a, b) => miss(b) - miss(a)).slice(0, LABELLED)) {
    if (worst.every(({ x, y }) => Math.abs(x - point.x) > 60 || Math.abs(y - point.y) > 13)) {
      worst.push(point);
    }
  }
  const groups = groupsOf(items);
  const ends = [points[0], points.at(-1)].flatMap((end) => (end ? `${end.x},${onLine(end)}` : []));
  const spelled = (tick: number) => String(tick).replace("-", "−");
  const drawing = (
    <>
      {up.ticks.map((tick) => (
        <g key={tick} transform={`translate(0 ${up.place(tick)})`}>
          <line x1={LEFT} x2={RIGHT} />
          <text x={LEFT - 6} dy="0.33em" text-anchor="end">
            {spelled(tick)}
          </text>
        </g>
      ))}
      {[...across.ticks, ...(across.hasFloor ? [null] : [])].map((tick) => (
        <text key={tick} x={across.place(tick)} y={BOTTOM + 15} text-anchor="middle">
          {tick === null ? "−∞" : spelled(tick)}
        </text>
      ))}
      <text x={(LEFT + RIGHT) / 2} y={HEIGHT - 5} text-anchor="middle">
        {plot.axis}
      </text>
      <text transform={`translate(11 ${(TOP + BOTTOM) / 2}) rotate(-90)`} text-anchor="middle">
        rating
      </text>
      <polyline points={ends.join(" ")} />
      {points.map(({ item, x, y }) => (
        <circle
          key={item}
          cx={x}
          cy={y}
          r={points.length > 500 ? 1.8 : 3.6}
          class={`point colour-${groups.length ? groups.indexOf(items.groups[item] ?? "") : 1}`}
          data-form={items.forms[item]}
        />
      ))}
    </>
  );
  return { points, worst, drawing };
}

type Props = { items: Items; plot: Plot; chosen: number | null; onChoose: (item: number) => void };

export function Scatter({ items, plot, chosen, onChoose }: Props) {
  const { points, worst, drawing } = useMemo(() => layOut(items, plot), [items, plot]);
  const [pointed, setPointed] = useState<Point | undefined>();
  const at = points.findIndex(({ item }) => item === chosen);

  const nearest = (event: MouseEvent) => {
    const named = (event.target as SVGElement).dataset.item;
    const labelled = worst.find(({ item }) => String(item) === named);
    if (labelled) return labelled;
    const box = (event.currentTarget as Element).getBoundingClientRect();
    const [x, y] = [event.clientX - box.x, event.clientY - box.y].map(
      (d) => (d * WIDTH) / box.width,
    );
    const distance = (point: Point) => Math.hypot(point.x - (x ?? 0), point.y - (y ?? 0));
    const best = points.reduce((a, b) => (distance(b) < distance(a) ? b : a));
    return distance(best) < 16 ? best : undefined;
  };
  const choose = (point?: Point) => point && onChoose(point.item);
  const step = (event: KeyboardEvent) => {
    const by = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1 }[event.key];
    if (!by) return;
    event.preventDefault();
    choose(points[Math.max(0, at + by)]);
  };
  const picked = [...new Set([points[at], pointed])].filter((each) => each !== undefined);

  return (
    <figure class="scatter">
      <figcaption>{plot.model}</figcaption>
      <div
        role="slider"
        tabIndex={0}
        aria-label={`Ratings against ${plot.model}. The arrow keys go through the items.`}
        aria-valuemin={0}
        aria-valuemax={points.length}
        aria-valuenow={at + 1}
        aria-valuetext={chosen === null ? "none" : items.forms[chosen]}
        onKeyDown={step}
        onClick={(event) => choose(nearest(event))}
        onMouseMove={(event) => setPointed(nearest(event))}
        onMouseLeave={() => setPointed(undefined)}
      >
        <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} aria-hidden="true">
          <g>{drawing}</g>
          {picked.map(({ item, x, y }) => (
            <circle key={item} class="ring" cx={x} cy={y} r={7} />
          ))}
          {[...new Set([...worst, ...picked])].map(({ item, x, y }) => (
            <text
              key={item}
              class="label"
              data-item={item}
              x={x > WIDTH * 0.7 ? x - 9 : x + 9}
              y={y + 4}
              text-anchor={x > WIDTH * 0.7 ? "end" : "start"}
            >
              {items.forms[item]}
            </text>
          ))}
        </svg>
      </div>
    </figure>
  );
}
