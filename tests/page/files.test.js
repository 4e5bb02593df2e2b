import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { demo, jsonLines, parseLines, ROOT } from "./demo.js";

const visit = demo();
const inCodePoints = (text, { start, end }) => [...text].slice(start, end).join("");

test("the command's files import, and what is exported imports again", async (t) => {
  const user = await visit(t);
  await user.newTask("Drugs");
  for (const [kind, file] of [
    ["examples", "examples.jsonl"],
    ["relations", "relations.json"],
    ["pairs", "pairs.jsonl"],
  ]) {
    await user.choose(`Import ${kind}`, join(ROOT, "examples/medicine", file));
    await user.told(`from ${file}`);
  }
  await user.settled();
  assert.equal(await user.verdict("Rifampicin lowers"), "interacts with");
  await user.mark("💊 Naproxen relieves gout.", "Naproxen", "gout");
  await user.press("treats", user.page.locator(".composer"));

  const [examples, relations] = [
    await user.downloadText("Export examples"),
    await user.downloadText("Export relations"),
  ];
  const { text, head, tail, relation } = parseLines(examples).at(-1);
  assert.deepEqual([inCodePoints(text, head), inCodePoints(text, tail), relation], ["Naproxen", "gout", "treats"]);
  assert.equal(JSON.parse(relations)["interacts with"].symmetric, true);

  await user.newTask("Copy");
  await user.drop({ "a.jsonl": examples, "b.json": relations });
  await user.told("3 relations from b.json");
  assert.equal(await user.downloadText("Export examples"), examples);
  assert.equal(await user.downloadText("Export relations"), relations);
});

test("an import adds to the task, and a bad file changes nothing", async (t) => {
  const user = await visit(t);
  const known = {
    text: "Ines Varga founded Tidewell in 2009.",
    head: "Ines Varga",
    tail: "Tidewell",
    relation: "founded",
  };
  await user.drop({
    "bad.jsonl": jsonLines([
      { ...known, relation: "lost" },
      { ...known, head: "Nobody" },
    ]),
    "scan.pdf": "%PDF-1.7",
    "broken.safetensors": "<html>",
    "relations.json": JSON.stringify({ founded: "something else", owns: "the head owns the tail" }),
    "more.jsonl": jsonLines([known, { ...known, relation: "works for" }]),
  });
  await user.told("Imported 1 example from more.jsonl. The task already had 1 of the 2.");
  await user.settled();
  const [rows, scan, model] = await user.page.getByRole("alert").allInnerTexts();
  assert.match(rows, /bad.jsonl was not imported: line 2: the head "Nobody" is not in the text/);
  assert.match(scan, /scan.pdf was not imported: .*plain text or Markdown/);
  assert.match(model, /broken.safetensors was not imported: .*not a model/);
  assert.equal(await user.relation("lost").count(), 0);
  assert.equal(await user.relation("owns").count(), 1);
  assert.match(await user.relation("founded").innerText(), /started the tail[^]*5 examples/);
  assert.match(await user.page.locator(".side .problem").innerText(), /example 21: this pair is "works for" here/);
});

test("a spreadsheet of pairs is answered, and exported with its own columns", async (t) => {
  const user = await visit(t);
  await user.press("Clear the pairs");
  const rows = Array.from(
    { length: 22 },
    (_, index) => `p${index};🏦 Vantor bought Firm${index}.;Vantor;Firm${index};page ${index}`,
  );
  await user.drop({
    "pairs.csv": ["\ufeffID;Text;Head;Tail;source", ...rows, "x;No one.;Vantor;Firm;none"].join("\r\n"),
  });
  await user.told(/left out 1 row\. line 24/);
  await user.settled();
  await user.button("Show more (2 left)").click();
  assert.equal(await user.verdict("Firm21"), "acquired");
  const answers = parseLines(await user.downloadText("Export answers"));
  assert.equal(answers.length, 22);
  const { id, source, text, head, relation } = answers.at(-1);
  assert.deepEqual([id, source, inCodePoints(text, head), relation], ["p21", "page 21", "Vantor", "acquired"]);

  await user.page.getByLabel("Least sure first").check();
  const leastSure = answers.reduce((a, b) => (b.confidence < a.confidence ? b : a));
  assert.equal(await user.page.locator(".answer .sentence").first().innerText(), leastSure.text);
});

test("a dropped model answers with its built-in relations, also after a reload", async (t) => {
  const user = await visit(t);
  await user.press("none", user.answer("agreed to buy"));
  const { name, path } = await user.download("Export model");
  assert.equal(name, "companies.safetensors");
  await user.press("Reset task");

  // The browser's own drag, since the file is too large to hand over in a script.
  const session = await user.page.context().newCDPSession(user.page);
  for (const type of ["dragEnter", "dragOver", "drop"]) {
    await session.send("Input.dispatchDragEvent", {
      type,
      x: 600,
      y: 20,
      data: { items: [], files: [path], dragOperationsMask: 1 },
    });
  }
  await user.told("Added the task");
  for (const arrive of [() => user.settled(), () => user.reload()]) {
    await arrive();
    assert.match(await user.page.locator(".side").innerText(), /These are built into/);
    assert.equal(await user.verdict("agreed to buy"), "none", "the correction is in the model");
    assert.equal(await user.verdict("is headquartered in"), "based in");
    assert.equal(await user.page.locator(".teach").count(), 0);
  }
  await user.press("Companies");
  assert.equal(await user.verdict("agreed to buy"), "acquired");
});
