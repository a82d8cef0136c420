import { useState } from "preact/hooks";
import { messageOf, query } from "../api";
import { moveTo, replaceText } from "../editor/view";
import { openGrammar, tableau, view } from "../editor/workspace";
import { Job } from "../jobs";
import { Button, DataMenu, Tabs } from "../parts/Controls";
import { JobPanel } from "../parts/JobPanel";
import { Check, Empty, Prose } from "../parts/Messages";
import { given, SettingsForm, useSettings, type Values } from "../parts/SettingsForm";
import { Table, type TableData } from "../parts/Table";
import type { ConstraintRow } from "../parts/Tableau";
import { grammarName, showGrammar, unknown, words } from "../project";
import { kept } from "../storage";
import { NoGrammar } from "./Write";

type Learned = ConstraintRow & { topic: string; gloss: string; evidence: string };
type Learning = { saved: string; constraints: Learned[]; detail: number; review: TableData[] };

const TASKS = { fit: "Fit weights", learn: "Learn constraints" };

const task = kept<keyof typeof TASKS>("training", "fit");
const afresh = kept("afresh", true);
const values = { fit: kept<Values>("fit settings", {}), learn: kept<Values>("learn settings", {}) };
const fitting = new Job<{ saved: string; table: TableData }>("fit", "Fitting");
const learning = new Job<Learning>("learn", "Learning");

export function Learn() {
  const isFit = task.value === "fit";
  const declared = useSettings(task.value);
  if (!grammarName.value)
    return (
      <main>
        <NoGrammar />
      </main>
    );
  const job = isFit ? fitting : learning;
  const start = () => {
    const settings = { ...given(declared, values[task.value].value), unknown: unknown.value };
    const keywords = { grammar: grammarName.value, words: words.value, settings };
    job.start(isFit ? keywords : { ...keywords, afresh: afresh.value });
  };

  return (
    <main class="form-and-result">
      <section class="pane">
        <Tabs label="Task" chosen={task} tabs={TASKS} />
        <p>
          {isFit
            ? `Give each constraint of ${grammarName.value} the weight that makes your words likeliest.`
            : `Find the constraints that your words call for, over the segments and features of ${grammarName.value}.`}{" "}
          The result goes in a new file.
        </p>
        {!words.value && <DataMenu of="words" label="First choose the words" />}
        {!isFit && Boolean(tableau.value?.constraints.length) && (
          <Check checked={!afresh.value} onChange={(on) => (afresh.value = !on)}>
            Keep my constraints, and find what they miss
          </Check>
        )}
        <Button kind="primary" disabled={!words.value || job.running.value} onClick={start}>
          {isFit ? "Fit" : "Learn"}
          {words.value && ` ${isFit ? "to" : "from"} ${words.value.name}`}
        </Button>
        <SettingsForm key={task.value} declared={declared} values={values[task.value]} />
      </section>
      <section class="pane side" aria-label="Result">
        {isFit ? <Fitted /> : <LearnedCore />}
      </section>
    </main>
  );
}

function Saved({ name }: { name: string }) {
  return (
    <header class="bar">
      <h2>Saved as {name}</h2>
      <Button onClick={() => showGrammar(name)}>Open it</Button>
    </header>
  );
}

function Fitted() {
  const before = (
    <Empty title="How much does each constraint matter?">
      <p>
        A weight is the penalty for one violation. A constraint that your words obey, where they
        might well not have, gets a large one.
      </p>
    </Empty>
  );
  return (
    <JobPanel job={fitting} before={before}>
      {({ saved, table }) => (
        <>
          <Saved name={saved} />
          <Table {...table} />
        </>
      )}
    </JobPanel>
  );
}

function LearnedCore() {
  const before = (
    <Empty title="What do the words avoid?">
      <p>
        The learner's main findings appear here, each in plain words and with its evidence. You can
        take any of them into your own grammar.
      </p>
    </Empty>
  );
  return (
    <JobPanel job={learning} before={before}>
      {({ saved, constraints, detail, review }) => (
        <>
          <Saved name={saved} />
          {!constraints.length && <p>The words give no clear evidence for a further constraint.</p>}
          {[...Map.groupBy(constraints, (each) => each.topic)].map(([topic, members]) => (
            <section key={topic} class="learned">
              {topic && <h3>{topic}</h3>}
              {members.map((each) => (
                <Finding
                  key={`${saved} ${grammarName.value} ${each.name}`}
                  of={each}
                  source={saved}
                />
              ))}
            </section>
          ))}
          {review.map((table) => (
            <Table key={table.title} {...table} />
          ))}
          {detail > 0 && (
            <p class="hint">
              The file also has {detail} constraints of detail, which sharpen its predictions.
            </p>
          )}
        </>
      )}
    </JobPanel>
  );
}

function Finding({ of, source }: { of: Learned; source: string }) {
  const [outcome, setOutcome] = useState<{ taken?: boolean; fault?: string }>({});
  const take = async () => {
    const [file, editor] = [openGrammar.value, view.value];
    if (!file || !editor) return;
    const grammar = { name: file.name, text: file.text.value };
    try {
      const keywords = { grammar, source, name: of.name, comment: of.gloss };
      const { text } = await query<{ text: string }>("borrow", keywords);
      if (file.text.value !== grammar.text) return take();
      moveTo(editor, replaceText(editor, text));
      setOutcome({ taken: true });
    } catch (error) {
      setOutcome({ fault: messageOf(error) });
    }
  };
  return (
    <article class="finding" aria-label={of.name} title={of.name}>
      <div>
        {of.gloss && (
          <p class="gloss">
            <Prose text={of.gloss} />
          </p>
        )}
        <p>
          <code>{of.source}</code>
          {of.weight && <span class="faint"> weight {of.weight}</span>}
        </p>
        {of.evidence && (
          <p class="hint">
            <Prose text={of.evidence} />
          </p>
        )}
        {outcome.fault && (
          <div class="message warning" role="alert">
            <Prose text={outcome.fault} />
          </div>
        )}
      </div>
      {source !== grammarName.value && (
        <Button disabled={outcome.taken} onClick={take}>
          {outcome.taken ? "Taken" : "Take into mine"}
        </Button>
      )}
    </article>
  );
}
