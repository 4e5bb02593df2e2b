// Adds imported rows to a task. What is already there is never replaced.

import { change, set } from "../state/history";
import { count } from "../state/notice";
import { NONE, pairKey, type Example, type Pair, type Relation } from "../state/shapes";
import { view, type Task } from "../state/tasks";

function summary(file: string, noun: string, added: number, given: number): string {
  const known = given > added ? ` The task already had ${given - added} of the ${given}.` : "";
  return `Imported ${count(added, noun)} from ${file}.${known}`;
}

export function mergeExamples({ examples, relations }: Task, file: string, given: Example[]) {
  const key = (example: Example) => `${example.relation}\n${pairKey(example)}`;
  const known = new Set(examples.value.map(key));
  const added = given.filter((example) => !known.has(key(example)) && known.add(key(example)));
  const names = new Set(added.map(({ relation }) => relation));
  [NONE, ...relations.value.map(({ name }) => name)].forEach((name) => names.delete(name));
  change(
    summary(file, "example", added.length, given.length),
    set(examples, [...examples.value, ...added]),
    set(relations, [...relations.value, ...[...names].map((name) => ({ name, description: "", symmetric: false }))]),
  );
}

export function mergeRelations({ relations }: Task, file: string, given: Relation[]) {
  const merged = new Map(relations.value.map((relation) => [relation.name, relation]));
  const added = given.filter(({ name }) => name && name !== NONE && !merged.get(name)?.description);
  for (const relation of added) {
    merged.set(relation.name, { ...relation, symmetric: merged.get(relation.name)?.symmetric || relation.symmetric });
  }
  change(summary(file, "relation", added.length, given.length), set(relations, [...merged.values()]));
}

export function mergePairs({ pairs }: Task, file: string, given: Pair[]) {
  // Two rows with one pair both stay if their ids or other columns differ.
  const known = new Set(pairs.value.map((pair) => JSON.stringify(pair)));
  const added = given.filter((pair) => !known.has(JSON.stringify(pair)));
  change(summary(file, "pair", added.length, given.length), set(pairs, [...added, ...pairs.value]));
  view.value = "pairs";
}
