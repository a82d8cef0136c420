// A long job. It runs on the server whatever happens to the page, which only follows it.

import { computed, signal } from "@preact/signals";
import { type Answer, messageOf, request } from "./api";
import { openGrammar } from "./editor/workspace";
import { refreshFiles } from "./project";
import { keep, recall } from "./storage";

export type Progress = { title: string; share: number | null; status: string };
export type JobState<T> = {
  status: "idle" | "running" | "done" | "failed" | "stopped";
  /** In seconds since 1970. */
  started?: number;
  progress?: Progress;
  result?: T & Answer;
  error?: string;
};

const POLLING_MS = 200;

export class Job<T> {
  readonly state = signal<JobState<T>>({ status: "idle" });
  readonly running = computed(() => this.state.value.status === "running");
  private id: Promise<string> | null = null;

  /** `title` says what is going on until the job reports for itself. */
  constructor(
    private readonly task: string,
    readonly title: string,
  ) {
    const earlier = recall<{ link: string; id: string }>(`job ${task}`);
    if (earlier?.link === location.pathname) this.follow(Promise.resolve(earlier.id));
  }

  /** The result, or undefined if the job fails or is stopped. */
  start(keywords: object): Promise<(T & Answer) | undefined> {
    this.state.value = { status: "running" };
    return this.follow(this.begin(keywords));
  }

  async stop(): Promise<void> {
    await this.id?.then((id) => request("DELETE", `job/${id}`)).catch(() => null);
  }

  private async begin(keywords: object): Promise<string> {
    await openGrammar.value?.saveForJob();
    const body = JSON.stringify(keywords);
    const { id } = await request<{ id: string }>("POST", `job/${this.task}`, body);
    keep(`job ${this.task}`, { link: location.pathname, id });
    return id;
  }

  private async follow(id: Promise<string>): Promise<(T & Answer) | undefined> {
    this.id = id;
    try {
      for (;;) {
        const state = await request<JobState<T>>("GET", `job/${await id}`);
        if (state.status === "done") await refreshFiles();
        if (this.id !== id) return undefined;
        this.state.value = state;
        if (state.status !== "running") return state.result;
        await new Promise((wake) => setTimeout(wake, POLLING_MS));
      }
    } catch (error) {
      this.state.value = { status: "failed", error: messageOf(error) };
      return undefined;
    }
  }
}
