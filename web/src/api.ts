// Requests to the server. Paths are relative, so each carries the token in the page's own address.

import { signal } from "@preact/signals";
import { useEffect, useRef, useState } from "preact/hooks";

/** What every task's answer has. `command` is the words that follow `phonodsl` to repeat it. */
export type Answer = { warnings: string[]; notes: string[]; command?: string[] };

export const online = signal(true);

export class Refusal extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export async function request<T>(method: string, path: string, body?: BodyInit): Promise<T> {
  const response = await fetch(`api/${path}`, { method, body }).catch(() => null);
  // A refused token means that the server has been started again, with another link.
  online.value = response !== null && response.status !== 403;
  if (!response || !online.value) throw new Refusal("The workbench is not running.", 0);
  if (response.ok) return response.json();
  const unforeseen = "phonodsl itself failed. The window that it was started in has the details.";
  const fault = await response.json().catch(() => ({ error: unforeseen }));
  throw new Refusal(fault.error, response.status);
}

export function query<T>(task: string, keywords: object = {}): Promise<T & Answer> {
  return request("POST", `query/${task}`, JSON.stringify(keywords));
}

/** Runs one action at a time. Of those that come meanwhile, only the last is run. */
export function latestOnly(): (action: () => Promise<void>) => Promise<void> {
  let next: (() => Promise<void>) | null = null;
  let busy = false;
  return async (action) => {
    next = action;
    if (busy) return;
    busy = true;
    try {
      while (next) {
        const now = next;
        next = null;
        await now();
      }
    } finally {
      busy = false;
    }
  };
}

export type Asked<T> = { answer?: T & Answer; fault?: string; waiting: boolean };

/** The answer to a query, asked again whenever its keywords change. The last one stays meanwhile. */
export function useQuery<T>(task: string, keywords: object | null): Asked<T> {
  const key = JSON.stringify(keywords);
  const [state, setState] = useState<{ key?: string; answer?: T & Answer; fault?: string }>({});
  const run = useRef(latestOnly()).current;
  useEffect(() => {
    const asked = JSON.parse(key);
    run(async () => {
      try {
        setState({ key, answer: asked ? await query<T>(task, asked) : undefined });
      } catch (error) {
        setState({ key, fault: messageOf(error) });
      }
    });
  }, [task, key, run]);
  return { ...state, waiting: state.key !== key };
}
