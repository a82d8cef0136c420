import { signal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { messageOf, query, useQuery } from "../api";
import { Button } from "../parts/Controls";
import { Fault } from "../parts/Messages";
import {
  addFile,
  dataNames,
  grammarName,
  type Role,
  ratings,
  refreshFiles,
  screen,
  showData,
  showGrammar,
  shownRole,
  stampOf,
} from "../project";
import { listing, type ProjectFile } from "../storage";

type Example = { name: string; title: string; citation: string; words?: string; ratings?: string };

const NEW_GRAMMAR = `// Your language's segments. They get their features from a standard chart.
features from hayes2009
inventory p t k s m n l i a u

class C = [-syllabic]
class V = [+syllabic]

// A star bans a sequence, and # is the edge of the word.
constraint NoInitialCluster: *# C C

accept "t a m p a"
reject "p l a"
`;

const faults = signal<string[]>([]);

/** Run the action, and show any fault on this screen. */
async function attempt(action: () => Promise<void>): Promise<void> {
  try {
    await action();
  } catch (error) {
    faults.value = [...new Set([...faults.value, messageOf(error)])];
  }
}

/** A grammar beside a feature table, which takes its segments from it. */
async function grammarFor(table: string): Promise<string> {
  const name = table.replace(/\.\w+(\.gz)?$/, ".phon");
  const text = `features from "${table.split("/").at(-1)}"\n\n`;
  return stampOf(name) ? name : addFile(name, new Blob([text]));
}

async function show(name: string): Promise<void> {
  const kind = listing.value.files.find((file) => file.name === name)?.kind;
  if (kind === "grammar") {
    showGrammar(name);
  } else if (kind === "table") {
    const awaited = screen.value === "Data" && shownRole.value === "ratings" && !ratings.value;
    const known = awaited || name === dataNames.ratings.value;
    const { role } = await query<{ role: Role | "features" }>("role", { name });
    if (role === "features") showGrammar(await grammarFor(name));
    else showData(name, known ? "ratings" : role);
  } else {
    screen.value = "Compare";
  }
}

export async function takeFiles(files: File[]): Promise<void> {
  faults.value = [];
  for (const file of files) await attempt(async () => show(await addFile(file.name, file)));
  if (faults.value.length) screen.value = "Project";
}

async function openExample({ name, words, ratings }: Example): Promise<void> {
  const copy = await query<{ name: string }>("example", { name });
  await refreshFiles();
  dataNames.words.value = words ?? "";
  dataNames.ratings.value = ratings ?? "";
  showGrammar(copy.name);
}

function roleOf({ name, kind }: ProjectFile): string {
  if (name === grammarName.value) return "the open grammar";
  if (name === dataNames.words.value) return "the words";
  if (name === dataNames.ratings.value) return "the ratings";
  return kind;
}

export function FileChooser() {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button kind="primary" onClick={() => input.current?.click()}>
        Choose files…
      </Button>
      <input
        type="file"
        hidden
        multiple
        ref={input}
        onChange={({ currentTarget }) => {
          takeFiles([...(currentTarget.files ?? [])]);
          currentTarget.value = "";
        }}
      />
    </>
  );
}

export function Project() {
  const { folder, files } = listing.value;
  const examples = useQuery<{ examples: Example[] }>("examples", {}).answer?.examples ?? [];
  const startGrammar = async () =>
    showGrammar(await addFile("grammar.phon", new Blob([NEW_GRAMMAR])));
  const card = (example: Example) => (
    <button key={example.name} type="button" onClick={() => attempt(() => openExample(example))}>
      <strong>{example.title}</strong>
      <span>{example.citation}</span>
      {example.words && (
        <em>{example.ratings ? "Start here: with words and ratings" : "With a dictionary"}</em>
      )}
    </button>
  );

  return (
    <main class="project">
      <section>
        <h1>Your project</h1>
        <p class="hint folder">{folder}</p>
        <div class="drop">
          <p>Drop in a spreadsheet of words, ratings, a feature table or a grammar.</p>
          <div class="buttons">
            <FileChooser />
            <Button onClick={() => attempt(startGrammar)}>Start a grammar</Button>
          </div>
        </div>
        {faults.value.map((text) => (
          <Fault key={text} text={text} />
        ))}
        {files.length ? (
          <ul class="files" aria-label="Files">
            {files.map((file) => (
              <li key={file.name}>
                <button type="button" onClick={() => attempt(() => show(file.name))}>
                  <span>{file.name}</span>
                  <small>{roleOf(file)}</small>
                </button>
              </li>
            ))}
          </ul>
        ) : (
          <p class="hint">
            The folder has no grammars or word lists yet. Whatever you add or make here is an
            ordinary file in it, and nothing leaves your computer.
          </p>
        )}
      </section>
      <section>
        <h2>Examples</h2>
        <p class="hint">Each opens as your own copy, to change as you like.</p>
        <div class="examples">
          {examples.filter((each) => each.words).map(card)}
          {examples.filter((each) => !each.words).map(card)}
        </div>
      </section>
    </main>
  );
}
