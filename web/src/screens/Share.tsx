import type { ComponentChildren } from "preact";
import { openGrammar, tableau } from "../editor/workspace";
import { Job } from "../jobs";
import { Button } from "../parts/Controls";
import { JobPanel } from "../parts/JobPanel";
import { type DataChoice, download, grammarName, ratings, unknown, words } from "../project";
import { comparison } from "./Compare";
import { NoGrammar } from "./Write";

type Download = Job<{ download: { name: string; text: string } }>;

const [exporting, scoring, explaining, reporting] = ["export", "scores", "tableau", "report"].map(
  (task): Download => new Job(task, "Preparing the file"),
) as [Download, Download, Download, Download];

function Offer({
  job,
  keywords,
  children,
}: {
  job: Download;
  keywords: object | null;
  children: string;
}) {
  const fetchFile = async () => {
    const result = keywords && (await job.start(keywords));
    if (result) download(result.download.name, result.download.text);
  };
  return (
    <Button disabled={!keywords || job.running.value} onClick={fetchFile}>
      {children}
    </Button>
  );
}

type CardProps = { title: string; about: string; job: Download; children: ComponentChildren };

function Card({ title, about, job, children }: CardProps) {
  return (
    <section class="card" aria-label={title}>
      <h2>{title}</h2>
      <p class="hint">{about}</p>
      <div class="buttons">{children}</div>
      <JobPanel job={job} />
    </section>
  );
}

export function Share() {
  const grammar = grammarName.value;
  if (!openGrammar.value)
    return (
      <main>
        <NoGrammar />
      </main>
    );
  const forms = tableau.value?.words.filter((word) => !word.fault).map((word) => word.form) ?? [];
  const lists = [words.value, ratings.value].filter((each): each is DataChoice => each !== null);
  return (
    <main class="share">
      <Card
        title="The grammar"
        about={`${grammar} as one file that needs no other, or set out as an appendix: the feature chart and the constraints. Compile LaTeX with XeLaTeX. For Word, copy the tables from the web page.`}
        job={exporting}
      >
        <Offer job={exporting} keywords={{ grammar, to: "phon" }}>
          Grammar file
        </Offer>
        <Offer job={exporting} keywords={{ grammar, to: "latex" }}>
          LaTeX
        </Offer>
        <Offer job={exporting} keywords={{ grammar, to: "html" }}>
          Web page
        </Offer>
      </Card>
      <Card
        title="The tableau"
        about={
          forms.length
            ? "Your test words against the constraints that they violate."
            : "Add some test words under Write first."
        }
        job={explaining}
      >
        <Offer job={explaining} keywords={forms.length ? { grammar, words: forms } : null}>
          Tableau in LaTeX
        </Offer>
      </Card>
      <Card
        title="Scores"
        about={
          lists.length
            ? "A spreadsheet for Excel or R, with each word's score and its violations of each constraint."
            : "Choose words or ratings under Data first."
        }
        job={scoring}
      >
        {lists.map((list) => (
          <Offer
            key={list.name}
            job={scoring}
            keywords={{ grammar, words: list, unknown: unknown.value }}
          >
            {`Scores for ${list.name}`}
          </Offer>
        ))}
      </Card>
      <Card
        title="The report"
        about={
          comparison.value
            ? `One web page with the statistics, plots and weights of the models ticked under Compare: ${comparison.value.models.join(", ")}.`
            : "Choose some models and data under Compare first."
        }
        job={reporting}
      >
        <Offer job={reporting} keywords={comparison.value}>
          Report
        </Offer>
      </Card>
    </main>
  );
}
