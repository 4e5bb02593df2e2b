// Downloads, in the forms that the command reads and writes.

import { modelOf } from "../engine/models";
import { modelBytes, results } from "../engine/runner";
import { complain, messageOf } from "../state/notice";
import { NONE, pairKey, relationMap, type Pair } from "../state/shapes";
import { entry, task } from "../state/tasks";

async function download(suffix: string, make: () => Promise<string | Uint8Array> | string) {
  const name = entry.value.name.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-") + suffix;
  try {
    const url = URL.createObjectURL(new Blob([(await make()) as BlobPart], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href: url, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(url), 60_000);
  } catch (error) {
    complain(`${name} was not written: ${messageOf(error)}`);
  }
}

const files = async () => (await modelOf(entry.value)).files;

export function exportExamples() {
  const examples = task.value.examples.value;
  return download("-examples.jsonl", async () => (await files()).writeExamples(examples));
}

export function exportRelations() {
  return download("-relations.json", () => `${JSON.stringify(relationMap(task.value.relations.value), null, 2)}\n`);
}

export function exportModel() {
  return download(".safetensors", modelBytes);
}

export function exportGraph(format: "graphml" | "turtle") {
  const triples = [...(results.value?.reading?.triples.values() ?? [])].flat();
  const relations = relationMap(task.value.relations.value);
  return download(format === "turtle" ? ".ttl" : ".graphml", async () =>
    (await files()).writeGraph(triples, format, relations),
  );
}

/** Each pair with its answer, and with the id and other columns that it came with. */
export function exportAnswers() {
  const [pairs, outcomes] = [task.value.pairs.value, results.value?.outcomes];
  const row = (pair: Pair, inFile: string) => {
    const { head, tail } = JSON.parse(inFile) as Pair;
    const outcome = outcomes?.get(pairKey(pair));
    if (!outcome || "error" in outcome) return { ...pair, head, tail, ...outcome };
    const { relation, confidence, scores, nearest } = outcome.answer;
    const labelled = "relation" in pair ? { input_relation: pair.relation } : {};
    return { ...pair, ...labelled, head, tail, relation, confidence, scores, nearest };
  };
  return download("-answers.jsonl", async () => {
    // The examples' writer turns the offsets into code points, which files count.
    const written = await (await files()).writeExamples(pairs.map((pair) => ({ ...pair, relation: NONE })));
    const lines = written.split("\n");
    return pairs.map((pair, index) => `${JSON.stringify(row(pair, lines[index] as string))}\n`).join("");
  });
}
