import { useQuery } from "../api";
import { openGrammar, soundGrammar, stale } from "../editor/workspace";
import { Job } from "../jobs";
import { Button, DataMenu, Menu, Tabs } from "../parts/Controls";
import { JobPanel } from "../parts/JobPanel";
import { LongList } from "../parts/LongList";
import { Empty, Fault, Remarks } from "../parts/Messages";
import { Sounds } from "../parts/Sounds";
import type { TableData } from "../parts/Table";
import {
  type DataChoice,
  grammarName,
  type Layout,
  layouts,
  type Role,
  ratings,
  screen,
  shownRole,
  words,
} from "../project";

type Preview = {
  columns: string[];
  sheets: string[];
  column: string | null;
  total?: number;
  fault?: string;
};

const drafting = new Job<{ saved: string }>("init", "Finding the segments");

async function draft(): Promise<void> {
  const result = await drafting.start({ words: words.value });
  if (result) grammarName.value = result.saved;
}

export function Data() {
  const role = shownRole.value;
  const data = role === "words" ? words.value : ratings.value;
  return (
    <main class="halves">
      <section class="pane">
        <Tabs label="Data" chosen={shownRole} tabs={{ words: "Words", ratings: "Ratings" }} />
        {data ? (
          <Reading key={`${role} ${data.name}`} of={role} data={data} />
        ) : (
          <Empty title={`No ${role} yet`}>
            <p>
              {role === "words"
                ? "Drop in a spreadsheet or a text file with a word in each row, in IPA or any other symbols. A column called count can give frequencies."
                : "Drop in a spreadsheet with a column of words and a column called rating. Higher is better, on any scale."}
            </p>
            <DataMenu of={role} label="Or choose" />
          </Empty>
        )}
      </section>
      <section class="pane side">
        <header class="bar">
          <h2>Inventory</h2>
          <Button
            kind={openGrammar.value ? undefined : "primary"}
            disabled={!words.value || drafting.running.value}
            onClick={draft}
          >
            Draft a grammar from the words
          </Button>
        </header>
        <div class="brief">
          <JobPanel job={drafting}>
            {({ saved }) => (
              <p>
                Saved as {saved}.{" "}
                <Button
                  kind="link"
                  onClick={() => ([grammarName.value, screen.value] = [saved, "Write"])}
                >
                  Write its constraints
                </Button>
              </p>
            )}
          </JobPanel>
        </div>
        {soundGrammar.value ? (
          <Sounds />
        ) : (
          <Empty title={stale.value ? "The grammar has errors" : "No grammar yet"}>
            <p>
              {stale.value
                ? "Mend them under Write, and its consonants and vowels will be charted here."
                : "A draft finds the segments in your words and gives each its features. They are then charted here."}
            </p>
          </Empty>
        )}
      </section>
    </main>
  );
}

function Reading({ of, data }: { of: Role; data: DataChoice }) {
  const keywords = { data, rated: of === "ratings" };
  const { answer: preview, fault, waiting } = useQuery<Preview>("preview", keywords);
  const total = preview?.total;
  const table = useQuery<TableData>(
    "rows",
    total && !waiting ? { ...keywords, start: 0 } : null,
  ).answer;
  const key = `${of} ${data.name}`;
  const choose = (layout: Layout) => (layouts.value = { ...layouts.value, [key]: layout });
  const { column, sheet, rating } = data;
  const columns = preview?.columns ?? [];
  const look = (n: number) =>
    table?.header[n] === "form" ? "form widest" : n ? table?.align[n] : "r narrow faint";

  return (
    <>
      <div class="fields">
        <DataMenu of={of} label="File" />
        {(sheet || (preview && preview.sheets.length > 1)) && (
          <Menu
            label="Sheet"
            none="automatic"
            value={sheet ?? ""}
            options={preview?.sheets ?? []}
            onChange={(sheet) => choose({ sheet })}
          />
        )}
        {(column || columns.length > 1) && (
          <Menu
            label="Words in"
            none={column || !preview?.column ? "automatic" : `automatic (${preview.column})`}
            value={column ?? ""}
            options={columns}
            onChange={(column) => choose({ sheet, rating, column })}
          />
        )}
        {of === "ratings" && (
          <Menu
            label="Ratings in"
            none="automatic"
            value={rating ?? ""}
            options={columns}
            onChange={(rating) => choose({ sheet, column, rating })}
          />
        )}
      </div>
      <div class="brief">
        <Fault text={fault ?? preview?.fault} />
        <Remarks of={preview} />
      </div>
      {waiting && <p class="hint">Reading {data.name}…</p>}
      {table && total && (
        <>
          <LongList<string[]>
            label={`${data.name}, as it was read`}
            task="rows"
            keywords={keywords}
            first={table.rows}
            total={total}
            header={table.header.map((cell, n) => (
              <th key={cell} class={look(n)}>
                {cell}
              </th>
            ))}
          >
            {(row) =>
              row.map((cell, n) => (
                <td key={n} class={look(n)}>
                  {cell}
                </td>
              ))
            }
          </LongList>
          <p class="hint">
            {total.toLocaleString("en")} {of === "words" ? "words" : "rated items"}
          </p>
        </>
      )}
    </>
  );
}
