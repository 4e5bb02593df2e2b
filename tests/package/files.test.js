import assert from "node:assert/strict";
import { after, test } from "node:test";
import { createProject } from "../support/project.js";

const project = await createProject();
after(project.remove);
const { files } = await (await project.import("relata")).Relata.load();

const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");

test("examples have code points in a file, and UTF-16 units in JavaScript", async () => {
  const examples = await files.readExamples(utf16("Text;Head;Tail;Relation\r\n🎉 Li met Bo;Li;Bo;met\r\n"));
  assert.deepEqual(examples[0].head, { text: "Li", start: 3, end: 5 });
  const written = await files.writeExamples(examples);
  assert.deepEqual(JSON.parse(written).head, { text: "Li", start: 2, end: 4 });
  assert.deepEqual(await files.readExamples(Buffer.from(written)), examples);
});

test("a bad pair keeps its place, and a bad example rejects with its line", async () => {
  const file = Buffer.from("text,head,tail,relation\nLi met Bo,Li,Bo,met\nLi met Bo,Ada,Bo,met\n");
  const [good, bad] = await files.readPairs(file);
  assert.deepEqual([good.tail.text, bad.error.code], ["Bo", "mention_not_found"]);
  await assert.rejects(files.readExamples(file), { code: "mention_not_found", message: /line 3/ });
});

test("reads relations and text", async () => {
  const relations = await files.readRelations(utf16('{"met": "saw in person"}'));
  assert.deepEqual(relations, { met: { description: "saw in person", symmetric: false } });
  assert.equal(await files.readText(utf16("Zoë")), "Zoë");
  await assert.rejects(files.readText("Zoë"), { code: "invalid_value" });
});

test("a graph merges repeats, and a symmetric relation's two directions", async () => {
  const triple = (head, tail) => ({ head: { text: head }, tail: { text: tail }, relation: "met", confidence: 0.9 });
  const triples = [triple("Li", "Bo"), triple("Li", "Bo"), triple("Bo", "Li")];
  const evidence = async (relations) => (await files.graph(triples, relations)).edges.map((it) => it.evidence.length);
  assert.deepEqual(await evidence(), [2, 1]);
  assert.deepEqual(await evidence({ met: { symmetric: true } }), [3]);

  const write = async (format) => new TextDecoder().decode(await files.writeGraph(triples, format));
  assert.match(await write("graphml"), /<graphml/);
  assert.match(await write("turtle"), /"Li"/);
  await assert.rejects(write("dot"), { code: "invalid_value" });
});
