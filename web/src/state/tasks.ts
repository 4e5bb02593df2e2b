// The tasks, and which one is open.

import { computed } from "@preact/signals";
import * as v from "valibot";
import ready from "virtual:ready-tasks";
import { Draft, Entry, Example, Form, Pair, Relation, relationList, Strictness, Text } from "./shapes";
import { stored } from "./stored";

function open(id: string) {
  const start = ready.find((task) => task.id === id);
  const sample = start ? [{ id: "sample", name: "Sample", text: start.text, markdown: false }] : [];
  return {
    relations: stored(`${id}:relations`, v.array(Relation), relationList(start?.relations ?? {})),
    examples: stored(`${id}:examples`, v.array(Example), start?.examples ?? []),
    pairs: stored(`${id}:pairs`, v.array(Pair), start?.pairs ?? []),
    texts: stored(`${id}:texts`, v.array(Text), sample),
    strictness: stored(`${id}:strictness`, Strictness, "balanced"),
    shownText: stored(`${id}:shown-text`, v.string(), "", false),
    // What has been typed, and not yet submitted.
    draft: stored(`${id}:draft`, Draft, { text: "" }),
    pasted: stored(`${id}:pasted`, v.string(), ""),
    rewrites: stored(`${id}:rewrites`, v.array(Text), []),
    forms: stored(`${id}:forms`, v.array(Form), []),
  };
}

export type Task = ReturnType<typeof open>;

// A task stays in memory once it is opened, so that switching loses nothing even where saving fails.
const opened = new Map<string, Task>();

export function taskOf(id: string): Task {
  const task = opened.get(id) ?? open(id);
  opened.set(id, task);
  return task;
}

export const ownEntries = stored("tasks", v.array(Entry), []);
export const entries = computed<Entry[]>(() => [...ready.map(({ id, name }) => ({ id, name })), ...ownEntries.value]);
export const openId = stored("open", v.string(), "", false);
export const view = stored("view", v.picklist(["pairs", "text"]), "pairs", false);

export const entry = computed(() => entries.value.find(({ id }) => id === openId.value) ?? (entries.value[0] as Entry));
export const task = computed(() => taskOf(entry.value.id));

/** A model's built-in relations come without the text of their examples, so nothing can be added to them. */
export const teachable = computed(() => !entry.value.model?.builtIn);

/** The value of `shownText` that puts every text in one graph. */
export const ALL_TEXTS = "all";

export const shownTexts = computed(() => {
  const { texts, shownText } = task.value;
  if (shownText.value === ALL_TEXTS) return texts.value;
  const chosen = texts.value.filter(({ id }) => id === shownText.value);
  return chosen.length > 0 ? chosen : texts.value.slice(0, 1);
});
