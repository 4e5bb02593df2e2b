// What the page has to say about the latest action.

import { signal } from "@preact/signals";

export const notice = signal<{ text: string; undoable?: boolean } | undefined>(undefined);

/** These stay until they are dismissed. */
export const problems = signal<string[]>([]);

export function complain(text: string) {
  problems.value = [...problems.value.filter((other) => other !== text), text];
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}
