// What the browser keeps for a project between visits: choices, test words and unsaved typing.

import { type Signal, signal } from "@preact/signals";
import { request } from "./api";

export type ProjectFile = { name: string; kind: "grammar" | "table" | "model"; stamp: string };
export type Listing = {
  folder: string;
  uri: string;
  files: ProjectFile[];
  shipped: { name: string; kind: "words" | "ratings"; description: string }[];
  limits: { fileBytes: number };
};

export const listing = signal(await request<Listing>("GET", "project"));

const prefix = `${listing.value.uri} `;

export function recall<T>(key: string): T | null {
  try {
    return JSON.parse(localStorage.getItem(prefix + key) ?? "null");
  } catch {
    return null;
  }
}

/** Whether it could be kept: a browser's storage may be full, or turned off. */
export function keep(key: string, value: unknown): boolean {
  try {
    if (value === null) localStorage.removeItem(prefix + key);
    else localStorage.setItem(prefix + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** A signal whose value outlasts the page. */
export function kept<T>(key: string, initial: T): Signal<T> {
  const value = signal(recall<T>(key) ?? initial);
  value.subscribe((now) => keep(key, now));
  return value;
}
