import assert from "node:assert/strict";
import { test } from "node:test";
import { demo, jsonLines, parseLines } from "./demo.js";

const visit = demo({ webgpu: true });

// Without a GPU the adapter is a very slow software one, so the page starts on an empty task and gets a tiny one.
const storage = { "relata:tasks": '[{"id": "tiny", "name": "Tiny"}]', "relata:open": '"tiny"' };
const files = {
  "examples.jsonl": jsonLines([
    { text: "Norbank bought Pennywise.", head: "Norbank", tail: "Pennywise", relation: "acquired" },
    { text: "Tidewell is based in Lisbon.", head: "Tidewell", tail: "Lisbon", relation: "based in" },
  ]),
  "pairs.jsonl": jsonLines([{ text: "Vantor bought Hexa.", head: "Vantor", tail: "Hexa" }]),
};

test("the page answers, corrects and draws on WebGPU as it does on the CPU", async (t) => {
  const scores = {};
  for (const [device, shown] of Object.entries({ cpu: "CPU", webgpu: "WebGPU" })) {
    const user = await visit(t, { query: `?device=${device}`, storage, phase: "empty" });
    await user.drop(files);
    await user.told("from pairs.jsonl");
    await user.settled();
    assert.equal(await user.page.locator(".status strong").innerText(), shown);
    assert.equal(await user.verdict("Vantor"), "acquired");
    scores[device] = parseLines(await user.downloadText("Export answers"))[0].scores;

    await user.press("none", user.answer("Vantor"));
    assert.equal(await user.verdict("Vantor"), "none");
    await user.press("Text to graph");
    await user.pasteText("Tidewell is based in Lisbon.");
    await user.button("Tidewell based in Lisbon").waitFor();
  }
  for (const [relation, score] of Object.entries(scores.cpu)) {
    assert.ok(Math.abs(score - scores.webgpu[relation]) < 0.05, JSON.stringify(scores));
  }
});
