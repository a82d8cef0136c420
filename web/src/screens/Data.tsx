import { useQuery } from "../api";
import { openGrammar, soundGrammar, stale } from "../editor/workspace";
import { Job } from "../jobs";
import { Button, DataMenu, Menu, Tabs } from "../parts/Controls";
import { JobPanel } from "../parts/JobPanel";
import { LongList } from "../parts/LongList";
import { Empty, Fault, Remarks } from "../parts/Messages";
import { given, SettingsForm, useSettings, type Values } from "../parts/SettingsForm";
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
import { kept } from "../storage";
import { FileChooser } from "./Project";

type Preview = {
  columns: string[];
  sheets: string[];
  column?: string;
  rating?: string | null;
  total?: number;
  fault?: string;
};

const drafting = new Job<{ saved: string }>("init", "Finding the segments");

const values = kept<Values>("init settings", {});

async function draft(settings: Values): Promise<void> {
  const result = await drafting.start({ words: words.value, settings });
  if (result) grammarName.value = result.saved;
}

export function Data() {
  const declared = useSettings("init");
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
            <div class="buttons">
              <FileChooser />
              <DataMenu of={role} label="or use" />
            </div>
          </Empty>
        )}
      </section>
      <section class="pane side">
        <header class="bar">
          <h2>Inventory</h2>
          <Button
            kind={openGrammar.value ? undefined : "primary"}
            disabled={!words.value || drafting.running.value}
            onClick={() => draft(given(declared, values.value))}
          >
            Draft a grammar from the words
          </Button>
        </header>
        <div class="brief">
          {words.value && (
            <SettingsForm declared={declared} values={values} title="Options for a draft" />
          )}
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
  const paging = { ...keywords, grammar: soundGrammar.value };
  const total = preview?.total;
  const table = useQuery<TableData>(
    "rows",
    total && !waiting ? { ...paging, start: 0 } : null,
  ).answer;
  const key = `${of} ${data.name}`;
  const choose = (layout: Layout) => (layouts.value = { ...layouts.value, [key]: layout });
  const { column, sheet, rating } = data;
  const automatic = (found?: string | false | null) =>
    found ? `automatic (${found})` : "automatic";
  const columns = preview?.columns ?? [];
  const look = (n: number) =>
    ["form", "segments"].includes(table?.header[n] ?? "")
      ? "form widest"
      : n
        ? table?.align[n]
        : "r narrow faint";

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
            none={automatic(!column && preview?.column)}
            value={column ?? ""}
            options={columns}
            onChange={(column) => choose({ sheet, rating, column })}
          />
        )}
        {of === "ratings" && (
          <Menu
            label="Ratings in"
            none={automatic(!rating && preview?.rating)}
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
            keywords={paging}
            first={table.rows}
            total={total}
            header={table.header.map((cell, n) => (
              <th key={cell} class={look(n)} title={cell}>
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
