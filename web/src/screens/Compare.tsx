import { computed } from "@preact/signals";
import { useState } from "preact/hooks";
import { useQuery } from "../api";
import { Job } from "../jobs";
import { Button, DataMenu, Menu, Tabs } from "../parts/Controls";
import { JobPanel } from "../parts/JobPanel";
import { Check, Empty, Fault, Prose, SkipUnknown } from "../parts/Messages";
import { groupsOf, type Items, type Plot, Scatter } from "../parts/Scatter";
import { Table, type TableData } from "../parts/Table";
import { Tableau, type TableauData } from "../parts/Tableau";
import { grammarName, namesOf, ratings, unknown, words } from "../project";
import { kept } from "../storage";

type Report = { tables: TableData[]; remarks: string[] };
type Comparison = Report & { items: Items | null; plots: Plot[] };

const TASKS = { compare: "Test models", diff: "Diff two grammars" };
const TRAINED = {
  learn: "A learned grammar",
  ngram: "N-gram: counts sequences",
  density: "Neighbourhood density",
};

const task = kept<keyof typeof TASKS>("comparing", "compare");
const ticked = kept<Record<string, boolean>>("models", { ngram: true });
const onsets = kept("onsets", false);
const other = kept("other grammar", "");
const comparing = new Job<Comparison>("compare", "Comparing");
const diffing = new Job<Report & { title: string }>("diff", "Matching constraints");

const isTicked = (model: string) => ticked.value[model] ?? model === grammarName.value;

/** What to compare, for the report too. It is null until there is enough to go on. */
export const comparison = computed(() => {
  const offered = [...namesOf("grammar", "model"), ...(words.value ? Object.keys(TRAINED) : [])];
  // Trained models take their features from the first grammar, which should be the user's own.
  const models = [...new Set([grammarName.value, ...offered])].filter(
    (each) => offered.includes(each) && isTicked(each),
  );
  if (!models.length || !(words.value || ratings.value)) return null;
  const settings = { onsets: onsets.value, unknown: unknown.value, features: grammarName.value };
  return { models, ratings: ratings.value, words: words.value, settings };
});

export function Compare() {
  const isDiff = task.value === "diff";
  return (
    <main class="form-and-result">
      <section class="pane">
        <Tabs label="Task" chosen={task} tabs={TASKS} />
        {isDiff ? <DiffForm /> : <ModelsForm />}
      </section>
      <section class="pane side" aria-label="Result">
        {isDiff ? <Diff /> : <Statistics />}
      </section>
    </main>
  );
}

function ModelsForm() {
  const box = (model: string, label: string) => (
    <Check
      key={model}
      checked={isTicked(model)}
      onChange={(on) => (ticked.value = { ...ticked.value, [model]: on })}
    >
      {label}
    </Check>
  );
  const files = namesOf("grammar", "model");
  return (
    <>
      {files.length > 0 && (
        <fieldset>
          <legend>In your project</legend>
          {files.map((name) => box(name, name))}
        </fieldset>
      )}
      <fieldset disabled={!words.value}>
        <legend>
          {words.value
            ? `Rivals, trained on ${words.value.name}`
            : "Rivals: choose words to train on"}
        </legend>
        {Object.entries(TRAINED).map(([model, label]) => box(model, label))}
      </fieldset>
      <DataMenu of="ratings" label="Ratings" />
      {ratings.value ? (
        <Check checked={onsets.value} onChange={(on) => (onsets.value = on)}>
          Score only the onsets
        </Check>
      ) : (
        <p class="hint">
          With no ratings, each model is tested on words that are held back from its training.
        </p>
      )}
      {unknown.value && <SkipUnknown />}
      <Button
        kind="primary"
        disabled={!comparison.value || comparing.running.value}
        onClick={() => comparison.value && comparing.start(comparison.value)}
      >
        Run the comparison
      </Button>
    </>
  );
}

function DiffForm() {
  const rivals = namesOf("grammar").filter((name) => name !== grammarName.value);
  const b = rivals.includes(other.value) ? other.value : rivals[0];
  if (!grammarName.value || !b) {
    return <p>This needs an open grammar and a second one. Learn can make the second for you.</p>;
  }
  return (
    <>
      <p>
        See what {grammarName.value} and another grammar agree on, and the words on which they part.
      </p>
      <Menu label="Against" value={b} options={rivals} onChange={(name) => (other.value = name)} />
      <Button
        kind="primary"
        disabled={diffing.running.value}
        onClick={() => diffing.start({ a: grammarName.value, b })}
      >
        Show the differences
      </Button>
    </>
  );
}

function Remarks({ remarks }: Pick<Report, "remarks">) {
  return (
    <div>
      {remarks.map((text) => (
        <p key={text} class="hint">
          <Prose text={text} />
        </p>
      ))}
    </div>
  );
}

function Statistics() {
  const before = (
    <Empty title="Which model predicts people best?">
      <p>
        Each model scores the rated words, and its scores are plotted against the ratings. Any point
        then leads to its word, and to the constraints that the word violates.
      </p>
    </Empty>
  );
  return (
    <JobPanel job={comparing} before={before}>
      {({ tables: [first, ...others], remarks, items, plots }) => (
        <>
          {first && <Table {...first} />}
          {items && <Plots items={items} plots={plots} />}
          <Remarks remarks={remarks} />
          {others.map((table, n) => (
            <Table key={n} {...table} />
          ))}
        </>
      )}
    </JobPanel>
  );
}

function Plots({ items, plots }: { items: Items; plots: Plot[] }) {
  const [chosen, setChosen] = useState<{ item: number; plot: Plot } | null>(null);
  return (
    <section aria-label="Plots">
      <p class="legend">
        {groupsOf(items).map((group, n) => (
          <span key={group} class={`colour-${n}`}>
            {group || "no group"}
          </span>
        ))}
        <em>Choose a point to see its word.</em>
      </p>
      <div class="plots">
        {plots.map((plot) => (
          <Scatter
            key={plot.model}
            items={items}
            plot={plot}
            chosen={chosen?.item ?? null}
            onChoose={(item) => setChosen({ item, plot })}
          />
        ))}
      </div>
      {chosen && <Item items={items} {...chosen} onClose={() => setChosen(null)} />}
    </section>
  );
}

type ItemProps = { items: Items; item: number; plot: Plot; onClose: () => void };

function Item({ items, item, plot, onClose }: ItemProps) {
  const keywords = plot.grammar && { grammar: plot.grammar, words: [plot.forms[item]] };
  const { answer, fault } = useQuery<TableauData>("explain", keywords);
  const spelled = (value?: number | null) => (value == null ? "−∞" : Number(value.toPrecision(3)));
  return (
    <aside class="item" aria-label="The chosen word">
      <header class="bar">
        <h2 class="form">{items.forms[item]}</h2>
        <span class="faint">
          Rated {spelled(items.ratings[item])}. {plot.model} scores it {spelled(plot.scores[item])},
          which predicts {spelled(plot.expected[item])}.
        </span>
        <Button kind="quiet" label="Close" onClick={onClose}>
          ×
        </Button>
      </header>
      <Fault text={fault} />
      {keywords ? (
        answer && <Tableau tableau={answer} />
      ) : (
        <p class="hint">This model has no constraints to show.</p>
      )}
    </aside>
  );
}

function Diff() {
  const before = (
    <Empty title="Where do two grammars differ?">
      <p>Constraints are matched by what they ban, whatever their names and notation.</p>
    </Empty>
  );
  return (
    <JobPanel job={diffing} before={before}>
      {({ title, tables, remarks }) => (
        <>
          <p class="hint">{title}</p>
          {tables.map((table) => (
            <Table key={table.title} {...table} />
          ))}
          <Remarks remarks={remarks} />
        </>
      )}
    </JobPanel>
  );
}
