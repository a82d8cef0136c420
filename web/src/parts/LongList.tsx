// A list of any length: only the rows in view exist, and only their pages are fetched.

import type { ComponentChildren } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { latestOnly, query } from "../api";

const ROW_PIXELS = 30;
const PAGE_ROWS = 200;
/** Browsers refuse taller elements, so a longer list moves faster than its scroll bar. */
const TALLEST_PIXELS = 8_000_000;

type Props<Row> = {
  label: string;
  /** The query that gives the `rows` from a `start`, and what it gave for the first page. */
  task: string;
  keywords: object;
  first: Row[];
  total: number;
  header: ComponentChildren;
  children: (row: Row) => ComponentChildren;
};

export function LongList<Row>(props: Props<Row>) {
  const { label, task, keywords, first, total, header, children } = props;
  const scroller = useRef<HTMLElement>(null);
  const [[scrolled, height], setView] = useState([0, 600]);
  const [, setFetched] = useState(0);
  const pages = useMemo(() => new Map([[0, first]]), [first]);
  const inTurn = useRef(latestOnly()).current;

  useEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const measure = () => setView([element.scrollTop, element.clientHeight]);
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    element.addEventListener("scroll", measure, { passive: true });
    return () => observer.disconnect();
  }, []);

  const whole = (total + 1) * ROW_PIXELS;
  const tall = Math.min(whole, TALLEST_PIXELS);
  const offset = whole > tall ? (scrolled * (whole - height)) / (tall - height) : scrolled;
  const top = Math.max(0, Math.floor(offset / ROW_PIXELS));
  const count = Math.max(0, Math.min(total - top, Math.ceil(height / ROW_PIXELS)));
  const pageOf = (row: number) => Math.floor(Math.min(Math.max(row, 0), total - 1) / PAGE_ROWS);
  const near = [top, top + count, top + PAGE_ROWS, top - PAGE_ROWS / 2].map(pageOf);
  const wanted = near.find((page) => page > 0 && !pages.has(page));

  useEffect(() => {
    if (wanted === undefined) return;
    inTurn(async () => {
      const start = wanted * PAGE_ROWS;
      const answer = await query<{ rows: Row[] }>(task, { ...keywords, start }).catch(() => null);
      if (answer) pages.set(wanted, answer.rows);
      setFetched((pagesSoFar) => pagesSoFar + 1);
    });
  }, [wanted, pages]);

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: Safari scrolls by keyboard only what has one.
    <section class="long-list" ref={scroller} tabIndex={0} aria-label={label}>
      <div style={{ height: `${tall}px` }}>
        <div class="in-view" style={{ height: `${Math.min(height, tall)}px` }}>
          <table aria-rowcount={total + 1}>
            <thead>
              <tr>{header}</tr>
            </thead>
            <tbody style={{ transform: `translateY(${top * ROW_PIXELS - offset}px)` }}>
              {Array.from({ length: count }, (_, n) => {
                const row = pages.get(pageOf(top + n))?.[(top + n) % PAGE_ROWS];
                return (
                  <tr key={top + n} aria-rowindex={top + n + 2}>
                    {row ? children(row) : <td>…</td>}
                  </tr>
                );
              })}
            </tbody>
          </table>
        </div>
      </div>
    </section>
  );
}
