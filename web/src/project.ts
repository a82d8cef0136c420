// The project's files, and which of them the user is working with.

import { computed, type Signal } from "@preact/signals";
import { request } from "./api";
import { kept, type Listing, listing, type ProjectFile } from "./storage";

export const SCREENS = ["Project", "Data", "Write", "Learn", "Compare", "Share"] as const;
export type Screen = (typeof SCREENS)[number];
export type Role = "words" | "ratings";
export type Layout = { column?: string; sheet?: string; rating?: string };
export type DataChoice = Layout & { name: string; stamp?: string };

export const screen = kept<Screen>("screen", "Project");
export const grammarName = kept("grammar", "");
export const dataNames: Record<Role, Signal<string>> = {
  words: kept("words", ""),
  ratings: kept("ratings", ""),
};
export const shownRole = kept<Role>("role", "words");
export const layouts = kept<Record<string, Layout>>("layouts", {});
export const skipUnknown = kept("skip", false);

export const unknown = computed(() => (skipUnknown.value ? "skip" : null));
export const words = computed(() => choice("words"));
export const ratings = computed(() => choice("ratings"));

/** With its stamp, a choice changes when its file does, and so whatever shows it asks again. */
function choice(role: Role): DataChoice | null {
  const name = dataNames[role].value;
  return name ? { name, stamp: stampOf(name), ...layouts.value[`${role} ${name}`] } : null;
}

export function stampOf(name: string): string | undefined {
  return listing.value.files.find((file) => file.name === name)?.stamp;
}

export function namesOf(...kinds: ProjectFile["kind"][]): string[] {
  return listing.value.files.filter((file) => kinds.includes(file.kind)).map((file) => file.name);
}

export async function refreshFiles(): Promise<void> {
  const now = await request<Listing>("GET", "project").catch(() => listing.value);
  if (JSON.stringify(now) !== JSON.stringify(listing.value)) listing.value = now;
}

/** Put a new file in the folder. Returns its name, which is numbered if the name was taken. */
export async function addFile(name: string, content: Blob): Promise<string> {
  const limit = listing.value.limits.fileBytes;
  if (content.size > limit) {
    throw new Error(`${name} is larger than the limit of ${limit / 1e6} MB.`);
  }
  const path = `file?${new URLSearchParams({ name })}`;
  const added = await request<{ name: string }>("POST", path, content);
  await refreshFiles();
  return added.name;
}

export function showGrammar(name: string): void {
  grammarName.value = name;
  screen.value = "Write";
}

export function showData(name: string, role: Role): void {
  dataNames[role].value = name;
  shownRole.value = role;
  screen.value = "Data";
}

export function download(name: string, text: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
