import { Prose } from "./Messages";

/** A table as phonodsl lays it out. `align` has `l`, `c` or `r` for each column. */
export type TableData = {
  title: string;
  header: string[];
  rows: string[][];
  align: string;
  note: string;
};

/** One with no header is a list of remarks, whose cells may wrap. */
export function Table({ title, header, rows, align, note }: TableData) {
  return (
    <section class={header.length ? "table" : "table listing"}>
      {title && <h3>{title}</h3>}
      <div class="wide">
        <table>
          {header.length > 0 && (
            <thead>
              <tr>
                {header.map((cell, n) => (
                  <th key={n} scope="col" class={align[n]}>
                    {cell}
                  </th>
                ))}
              </tr>
            </thead>
          )}
          <tbody>
            {rows.map((row, number) => (
              <tr key={number}>
                {row.map((cell, n) => (
                  <td key={n} class={align[n]}>
                    {header.length ? cell : <Prose text={cell} />}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {note && <p class="hint">{note}</p>}
    </section>
  );
}
