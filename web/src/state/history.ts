// Changes that can be undone.

import { batch, signal, type Signal } from "@preact/signals";
import { notice } from "./notice";
import { entry, openId } from "./tasks";

interface Write {
  state: Signal<unknown>;
  before: unknown;
  after: unknown;
}

export const steps = signal<{ text: string; taskId: string; writes: Write[] }[]>([]);

export function set<T>(state: Signal<T>, after: T): Write {
  return { state, before: state.peek(), after };
}

/** Makes the writes as one step. `text` tells the user what was done. */
export function change(text: string, ...writes: Write[]) {
  batch(() => {
    const effective = writes.filter(({ before, after }) => before !== after);
    steps.value = [...steps.value, { text, taskId: entry.value.id, writes: effective }];
    for (const { state, after } of writes) state.value = after;
    notice.value = { text, undoable: true };
  });
}

export function undo() {
  const step = steps.value.at(-1);
  if (!step) return;
  const back = step.writes.map(({ state, before }) => set(state, before));
  const editedSince = step.writes.some(({ state, after }) => state.value !== after);
  batch(() => {
    steps.value = steps.value.slice(0, -1);
    openId.value = step.taskId;
    // Typing and other tabs write outside this history. Going back over their work must itself be undoable.
    if (editedSince) return change(`Undone, with the edits made since: ${step.text}`, ...back);
    for (const { state, after } of back) state.value = after;
    notice.value = { text: `Undone: ${step.text}` };
  });
}
