// What the user can do to a task.

import { batch } from "@preact/signals";
import { change, set } from "./history";
import { count } from "./notice";
import { newId, NONE, pairKey, swapped } from "./shapes";
import type { Entry, Example, Pair, Relation, Text } from "./shapes";
import type { Stored } from "./stored";
import { entries, entry, openId, ownEntries, task, view } from "./tasks";

/** `wanted`, with a number after it if one of `taken` has that name. */
export function freeName(wanted: string, taken: { name: string }[]): string {
  const names = new Set(taken.map(({ name }) => name));
  let free = wanted;
  for (let number = 2; names.has(free); number++) free = `${wanted} ${number}`;
  return free;
}

export function addTask(added: Entry) {
  const name = freeName(added.name, entries.value);
  batch(() => {
    change(`Added the task “${name}”.`, set(ownEntries, [...ownEntries.value, { ...added, name }]));
    openId.value = added.id;
  });
}

/** Deletes a task of the user's own, and puts a ready one back as it was. */
export function clearTask() {
  const { id, name } = entry.value;
  const fields: Stored<unknown>[] = Object.values(task.value);
  const writes = fields.map((field) => set(field, field.initial));
  const kept = ownEntries.value.filter((other) => other.id !== id);
  if (kept.length === ownEntries.value.length) change(`Reset “${name}”.`, ...writes);
  else change(`Deleted “${name}”.`, ...writes, set(ownEntries, kept));
}

/** Adds a relation, or changes the one named `was`. */
export function saveRelation(relation: Relation, was: string) {
  const { relations, examples } = task.value;
  if (!relations.value.some(({ name }) => name === was)) {
    change(`Added the relation “${relation.name}”.`, set(relations, [...relations.value, relation]));
    return;
  }
  const edited = relations.value.map((other) => (other.name === was ? relation : other));
  const renamed = examples.value.map((shown) =>
    shown.relation === was ? { ...shown, relation: relation.name } : shown,
  );
  change(`Changed the relation “${relation.name}”.`, set(relations, edited), set(examples, renamed));
}

export function removeRelation(name: string) {
  const { relations, examples } = task.value;
  const others = relations.value.filter((relation) => relation.name !== name);
  const kept = examples.value.filter(({ relation }) => relation !== name);
  const text = `Removed “${name}” and its ${count(examples.value.length - kept.length, "example")}.`;
  change(text, set(relations, others), set(examples, kept));
}

function replaceExamples(text: string, added: Example[]) {
  const { examples } = task.value;
  const keys = new Set(added.map(pairKey));
  change(text, set(examples, [...examples.value.filter((example) => !keys.has(pairKey(example))), ...added]));
}

/** Makes a pair an example, in place of any label that it had. */
export function teach({ text, head, tail }: Pair, relation: string) {
  replaceExamples(`${head.text} → ${tail.text} is now an example of “${relation}”.`, [{ text, head, tail, relation }]);
}

/** Teaches that a relation runs the other way. */
export function teachReversed(pair: Pair, relation: string) {
  const text = `${pair.tail.text} → ${pair.head.text} is now an example of “${relation}”.`;
  replaceExamples(text, [
    { ...pair, relation: NONE },
    { ...swapped(pair), relation },
  ]);
}

export function removeExample(example: Example) {
  const { examples } = task.value;
  const kept = examples.value.filter((other) => other !== example);
  change(`Removed an example of “${example.relation}”.`, set(examples, kept));
}

export function addPair(pair: Pair) {
  const { pairs } = task.value;
  const same = pairs.value.filter((other) => pairKey(other) === pairKey(pair));
  const others = pairs.value.filter((other) => !same.includes(other));
  change("Added a pair.", set(pairs, [...(same.length > 0 ? same : [pair]), ...others]));
}

export function removePairs(removed: Pair[]) {
  const { pairs } = task.value;
  const gone = new Set(removed);
  const kept = pairs.value.filter((pair) => !gone.has(pair));
  change(`Removed ${count(gone.size, "pair")}.`, set(pairs, kept));
}

/** Opens a sentence of a text for marking. */
export function startPair(text: string) {
  const { draft } = task.value;
  if (draft.value.text.trim()) change("Replaced the sentence that was being marked.", set(draft, { text }));
  else draft.value = { text };
  view.value = "pairs";
}

export function addText(wanted: string, text: string, markdown: boolean, { texts, shownText } = task.value) {
  const added = { id: newId(), name: freeName(wanted, texts.value), text, markdown };
  batch(() => {
    change(`Added “${added.name}”.`, set(texts, [...texts.value, added]));
    shownText.value = added.id;
    view.value = "text";
  });
}

export function saveText(edited: Text) {
  const { texts } = task.value;
  const all = texts.value.map((text) => (text.id === edited.id ? edited : text));
  change(`Changed “${edited.name}”.`, set(texts, all));
}

export function removeText(removed: Text) {
  const { texts } = task.value;
  const kept = texts.value.filter(({ id }) => id !== removed.id);
  change(`Removed “${removed.name}”.`, set(texts, kept));
}
