import type { ComponentChildren } from "preact";
import type { Answer } from "../api";
import type { Job } from "../jobs";
import { Command } from "./Command";
import { Button } from "./Controls";
import { Fault, Remarks } from "./Messages";

type Props<T> = {
  job: Job<T>;
  /** What stands here before the job has been run. */
  before?: ComponentChildren;
  children?: (result: T & Answer) => ComponentChildren;
};

/** A job's progress, its fault, or its result with the command that repeats it. */
export function JobPanel<T>({ job, before, children }: Props<T>) {
  const { status, started, progress, result, error } = job.state.value;
  if (status === "idle") return <>{before}</>;
  if (status === "failed") return <Fault text={error} />;
  if (status === "stopped") return <div class="message note">Stopped. Nothing was written.</div>;
  if (result) {
    return (
      <div class="result">
        <Command words={result.command} />
        <Remarks of={{ ...result, notes: [] }} />
        {children?.(result)}
        {result.notes.length > 0 && (
          <details class="notes">
            <summary>What was chosen for you</summary>
            <Remarks of={{ ...result, warnings: [] }} />
          </details>
        )}
      </div>
    );
  }
  return (
    <div class="working" role="status">
      <div>
        <strong>{progress?.title ?? job.title}</strong> <span>{progress?.status}</span>
        {progress?.share == null ? <progress key="unknown" /> : <progress value={progress.share} />}
      </div>
      <span aria-hidden="true">{started && `${Math.round(Date.now() / 1000 - started)} s`}</span>
      <Button onClick={() => job.stop()}>Stop</Button>
    </div>
  );
}
