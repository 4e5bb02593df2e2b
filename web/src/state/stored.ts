// Signals that are kept in localStorage. Each has a key of its own, so that a text too large
// to save does not keep the examples from being saved.

import { signal, type Signal } from "@preact/signals";
import * as v from "valibot";

const writers = new Map<string, () => void>();
const readers = new Map<string, () => void>();

/** The keys whose latest value is only in memory. */
export const unsaved = signal<string[]>([]);

export function retrySaving() {
  for (const key of unsaved.value) writers.get(key)?.();
}

function read<T>(key: string, schema: v.GenericSchema<T>, initial: T): T {
  try {
    const value: unknown = JSON.parse(localStorage.getItem(key) ?? "null");
    return v.is(schema, value) ? value : initial;
  } catch {
    return initial;
  }
}

function write(key: string, value: unknown) {
  const others = unsaved.peek().filter((other) => other !== key);
  try {
    if (value === undefined) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
    unsaved.value = others;
  } catch {
    unsaved.value = [...others, key];
  }
}

export type Stored<T> = Signal<T> & { initial: T };

/** With `shared`, it follows what other tabs write, so that neither tab saves over the other's work. */
export function stored<T>(name: string, schema: v.GenericSchema<T>, initial: T, shared = true): Stored<T> {
  const key = `relata:${name}`;
  let saved = read(key, schema, initial);
  const state = signal(saved);
  const save = () => {
    saved = state.peek();
    write(key, saved === initial ? undefined : saved);
  };
  state.subscribe((value) => value !== saved && save());
  writers.set(key, save);
  if (shared) readers.set(key, () => (state.value = saved = read(key, schema, initial)));
  return Object.assign(state, { initial });
}

addEventListener("storage", ({ key }) => {
  if (key && !unsaved.value.includes(key)) readers.get(key)?.();
});

addEventListener("beforeunload", (event) => {
  if (unsaved.value.length > 0) event.preventDefault();
});
