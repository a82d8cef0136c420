// A grammar that is being edited, and the keeping of its file in step.
//
// Each keystroke goes into the browser's storage at once, and into the file after a pause. A save
// quotes the version that it replaces, so the server refuses it if the file has changed meanwhile.

import { signal } from "@preact/signals";
import { messageOf, online, Refusal, request } from "../api";
import { keep, recall } from "../storage";

type Stored = { text: string; version: string };
/** `sent` is text whose saving was under way, and so may or may not be in the file. */
type Draft = Stored & { sent?: string };

const PAUSE_MS = 500;

export class GrammarFile {
  readonly text = signal("");
  readonly status = signal<"saved" | "unsaved" | "conflict" | "failed">("saved");
  readonly fault = signal("");
  /** Called to put other text in the editor. */
  replace = (text: string) => this.edited(text);
  /** What the typing is based on. The text is not known if an earlier visit left the typing. */
  private stored: { text?: string; version: string } = { version: "" };
  private isKept = true;
  private sent: string | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  private constructor(readonly name: string) {}

  /** The file, with any typing that never reached it. */
  static async open(name: string): Promise<GrammarFile> {
    const file = new GrammarFile(name);
    const draft = recall<Draft>(`draft ${name}`);
    const stored = await file.read().catch((error) => {
      if (!draft) throw error;
      return null;
    });
    const agrees =
      stored &&
      (!draft || [draft.text, draft.sent].some((text) => text?.normalize() === stored.text));
    file.stored = agrees ? stored : { version: draft?.version ?? "" };
    file.edited(draft?.text ?? stored?.text ?? "");
    return file;
  }

  edited(text: string): void {
    this.text.value = text;
    this.keepDraft();
    if (this.status.value === "conflict") return;
    this.status.value = this.isSaved ? "saved" : "unsaved";
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.save(), PAUSE_MS);
  }

  save(): Promise<void> {
    return this.inTurn(async () => {
      if (this.isSaved || this.status.value === "conflict") return;
      if (!online.value) {
        // A newer page may have saved this typing already, so the draft is not renewed.
        this.status.value = "failed";
        return;
      }
      const text = this.text.value;
      this.sent = text;
      this.keepDraft();
      try {
        const keys = new URLSearchParams({ name: this.name, version: this.stored.version });
        const { version } = await request<Stored>("PUT", `file?${keys}`, text);
        this.stored = { text, version };
        this.keepDraft();
        this.status.value = this.isSaved ? "saved" : "unsaved";
      } catch (error) {
        this.fault.value = messageOf(error);
        const changed = error instanceof Refusal && error.status === 409;
        this.status.value = changed ? "conflict" : "failed";
      }
    });
  }

  /** A job reads the file, so it must not run on text other than what the user sees. */
  async saveForJob(): Promise<void> {
    await this.save();
    if (!this.isSaved) throw new Error(`${this.name} is not saved. ${this.fault.value}`);
  }

  /** Take in a change that was made outside, unless there is typing that it would undo. */
  checkFile(): Promise<void> {
    return this.inTurn(async () => {
      const stored = await this.read().catch(() => null);
      if (stored && stored.version !== this.stored.version && this.isSaved) this.adopt(stored);
    });
  }

  /** Settle a conflict in favour of the file. Undo brings the typing back. */
  async takeTheirs(): Promise<void> {
    this.adopt(await this.read());
  }

  /** Settle a conflict in favour of the typing. */
  async keepMine(): Promise<void> {
    this.stored = await this.read();
    this.status.value = "unsaved";
    this.edited(this.text.value);
    await this.save();
  }

  /** Settle a conflict, once the typing is safe in another file. */
  abandon(): void {
    this.stored = { ...this.stored, text: this.text.value };
    this.keepDraft();
  }

  /** Whether closing the page now would lose typing. */
  get isAtRisk(): boolean {
    return !this.isSaved && !this.isKept;
  }

  private get isSaved(): boolean {
    return this.text.value === this.stored.text;
  }

  private adopt(stored: Stored): void {
    this.stored = stored;
    this.status.value = "saved";
    this.replace(stored.text);
    this.keepDraft();
  }

  private keepDraft(): void {
    const draft: Draft = { text: this.text.value, version: this.stored.version, sent: this.sent };
    this.isKept = keep(`draft ${this.name}`, this.isSaved ? null : draft);
  }

  private read(): Promise<Stored> {
    return request("GET", `file?${new URLSearchParams({ name: this.name })}`);
  }

  private inTurn(action: () => Promise<void>): Promise<void> {
    const done = this.queue.then(action);
    this.queue = done;
    return done;
  }
}
