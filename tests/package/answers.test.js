import assert from "node:assert/strict";
import { after, test } from "node:test";
import { createProject } from "../support/project.js";
import { expected, pairs, relationsOf, task } from "../support/task.js";

const project = await createProject();
after(project.remove);
const { Relata, RelataError } = await project.import("relata");
const relata = await Relata.load();
const classifier = await relata.learn(task);

const cycle = { ...pairs[0], id: "loop" };
cycle.self = cycle;

test("learns and classifies on the CPU", async () => {
  const answers = await classifier.classify(pairs);
  assert.equal(relata.device, "cpu");
  assert.deepEqual(classifier.relations, expected);
  assert.deepEqual(relationsOf(answers), expected);
  assert.deepEqual(Object.keys(answers[0].scores), expected);
  assert.deepEqual([answers[1].id, answers[1].nearest], [2, 2]);
  assert.deepEqual(await classifier.classify([]), []);
});

test("offsets count UTF-16 units, in and out", async () => {
  for (const name of ["Zoë", "Zoe\u0308", "さくら", "Al 🦊 Fox"]) {
    const text = `🎉→\ud800 ${name} founded Kestrel.`;
    const head = { start: text.indexOf(name), end: text.indexOf(name) + name.length };
    const rows = [name, head].map((head) => ({ text, head, tail: "Kestrel" }));
    for (const answer of await classifier.classify(rows)) {
      assert.deepEqual(answer.head, { text: name, ...head });
      assert.equal(text.slice(answer.tail.start, answer.tail.end), "Kestrel");
    }
  }
  const [{ error }] = await classifier.classify([{ text: "🎉 Li", head: { start: 0, end: 1 }, tail: "Li" }]);
  assert.equal(error.code, "bad_span");
  assert.match(error.message, /UTF-16/);
});

test("a bad row keeps its place, and the rest go on", async () => {
  const deep = { ...pairs[0], note: JSON.parse("[".repeat(500) + "]".repeat(500)) };
  const bad = [{ ...pairs[0], head: "Ada" }, undefined, "text", cycle, { ...pairs[0], note: 1n }, deep];
  const answers = await classifier.classify([...bad, { ...pairs[1], id: undefined, page: 7 }]);
  assert.deepEqual(
    answers.map(({ id, error }) => [id, error?.code]),
    [
      [1, "mention_not_found"],
      [2, "invalid_value"],
      [3, "invalid_value"],
      ["loop", "invalid_value"],
      [5, "invalid_value"],
      [6, "limit_exceeded"],
      [7, undefined],
    ],
  );
  assert.deepEqual([answers[6].relation, answers[6].page], ["based in", 7]);
});

test("a long array is numbered throughout, and answered as its rows are alone", async () => {
  const answers = await classifier.classify([...Array(35).fill(pairs[0]), {}]);
  const [alone] = await classifier.classify([pairs[0]]);
  answers.slice(0, 35).forEach((answer, index) => {
    assert.equal(answer.id, index + 1);
    assert.ok(Math.abs(answer.confidence - alone.confidence) < 1e-3);
  });
  assert.match(answers[35].error.message, /^row 36: /);
});

test("rows are read when the call is made", async () => {
  const rows = structuredClone(pairs);
  const answers = classifier.classify(rows);
  rows.pop().text = "";
  assert.deepEqual(relationsOf(await answers), expected);
});

test("a higher none rate lowers the scores", async () => {
  const scoreAt = async (noneRate) => (await classifier.classify(pairs, { noneRate }))[0].scores.founded;
  assert.ok((await scoreAt(0.999)) < (await scoreAt(0.1)));
});

test("a pair that is added as a none example gets no relation", async () => {
  const pair = { text: "Mara Quill walked past Oberon Bank.", head: "Mara Quill", tail: "Oberon Bank" };
  const corrected = await relata.learn({ examples: [...task.examples, { ...pair, relation: null }] });
  assert.deepEqual(relationsOf(await corrected.classify([pair, pairs[1]])), [null, "based in"]);
});

test("learns from descriptions alone, and warns of a contradiction", async () => {
  const relations = { founded: "a person started a company", "based in": { description: "a company is in a place" } };
  const [answer] = await (await relata.learn({ relations })).classify([pairs[0]]);
  assert.ok(answer.scores.founded > answer.scores["based in"]);
  assert.equal(answer.nearest, null);
  const contradicted = await relata.learn({ examples: [...task.examples, { ...task.examples[0], relation: "owns" }] });
  assert.equal(contradicted.warnings.length, 1);
});

test("extracts from a text, with its own mentions, given ones or terms", async () => {
  const text = "🎉 It rained. Maria founded Kestrel.";
  const entities = ["Maria", "Kestrel"].map((it) => ({ start: text.indexOf(it), end: text.indexOf(it) + it.length }));
  const facts = async (input, options) => {
    const triples = await classifier.extract(input, { noneRate: 0.2, ...options });
    return triples.map(({ head, relation, tail }) => `${text.slice(head.start, head.end)} ${relation} ${tail.text}`);
  };
  assert.ok((await facts(text)).includes("Maria founded Kestrel"));
  assert.ok((await facts({ text, entities })).includes("Maria founded Kestrel"));
  assert.ok((await facts(text, { terms: ["Maria", "Kestrel"] })).includes("Maria founded Kestrel"));
  assert.deepEqual(await facts({ text, entities: [] }), []);
  assert.deepEqual(await facts(text, { terms: ["Oslo"] }), []);
});

test("Markdown's code blocks are passed over", async () => {
  const text = "```\nMaria founded Kestrel.\n```\n";
  const options = { noneRate: 0.1, terms: ["Maria", "Kestrel"] };
  assert.notDeepEqual(await classifier.extract(text, options), []);
  assert.deepEqual(await classifier.extract(text, { ...options, markdown: true }), []);
});

test("extracts from many texts, and goes on past a bad one", async () => {
  const text = "Maria founded Kestrel.";
  const texts = [text, { id: "a", text }, {}, "", cycle, text];
  const rows = await classifier.extract(texts, { noneRate: 0.2, terms: ["Maria", "Kestrel"] });
  const outcomes = new Set(rows.map(({ id, error }) => `${id} ${error?.code ?? "found"}`));
  assert.deepEqual([...outcomes], ["1 found", "a found", "3 missing_field", "loop invalid_value", "6 found"]);
});

test("a saved classifier loads from bytes or a path, with its relations built in", async () => {
  const bytes = await classifier.save();
  await project.write("saved.safetensors", bytes);
  for (const model of [bytes, bytes.buffer, project.path("saved.safetensors")]) {
    const saved = await Relata.load({ model });
    assert.deepEqual(saved.info.relations.map(({ name }) => name), expected);
    assert.deepEqual(relationsOf(await (await saved.learn()).classify(pairs)), expected);
    saved.dispose();
  }
});

const MISTAKES = [
  ["no task", "no_relations", () => relata.learn()],
  ["an example with no relation", "missing_field", () => relata.learn({ examples: [pairs[0]] })],
  ["an undefined relation", "missing_field", () => relata.learn({ examples: [{ ...pairs[0], relation: undefined }] })],
  ["a cycle in an example", "invalid_value", () => relata.learn({ examples: [cycle] })],
  ["examples in place of a task", "invalid_value", () => relata.learn(task.examples)],
  ["relations as an array", "invalid_value", () => relata.learn({ relations: expected })],
  ["a pair in place of an array", "invalid_value", () => classifier.classify(pairs[0])],
  ["a none rate of 1", "invalid_value", () => classifier.classify(pairs, { noneRate: 1 })],
  ["a none rate of NaN", "invalid_value", () => classifier.extract([""], { noneRate: NaN })],
  ["a none rate in a string", "invalid_value", () => classifier.classify(pairs, { noneRate: "0.5" })],
  ["a controller as the signal", "invalid_value", () => classifier.classify(pairs, { signal: new AbortController() })],
  ["null as the options", "invalid_value", () => classifier.classify(pairs, null)],
  ["a number as the text", "invalid_value", () => classifier.extract(7)],
  ["a number among the terms", "invalid_value", () => classifier.extract("", { terms: [7] })],
  ["an unknown device", "invalid_value", () => Relata.load({ device: "gpu" })],
  ["WebGPU where there is none", "device_unavailable", () => Relata.load({ device: "webgpu" })],
  ["a number as the model", "invalid_value", () => Relata.load({ model: 7 })],
  ["no bytes as the model", "bad_model", () => Relata.load({ model: new Uint8Array() })],
  ["a missing model", "download_failed", () => Relata.load({ model: project.path("missing") })],
  ["a worker in Node", "worker_failed", async () => (await project.import("relata/worker")).Relata.load()],
];

for (const [name, code, call] of MISTAKES) {
  test(`${name} rejects with ${code}`, async () => {
    await assert.rejects(call(), (error) => error instanceof RelataError && error.code === code);
    assert.deepEqual(relationsOf(await classifier.classify(pairs)), expected);
  });
}
