// Nothing that the user has entered is lost.

import assert from "node:assert/strict";
import { test } from "node:test";
import { demo, parseLines } from "./demo.js";

const visit = demo();
const WALKED = "Mara Quill walked";

test("examples and half-typed work survive another task and a reload", async (t) => {
  const user = await visit(t);
  await user.press("none", user.answer(WALKED));
  await user.mark("Vantor sued Norbank.", "Vantor", "Norbank");
  await user.button("Add a relation").click();
  await user.page.getByLabel("Name", { exact: true }).fill("su");
  await user.press("Text to graph");
  await user.page.getByLabel("New text").fill("Half a thought");

  await user.press("Medicine");
  assert.equal(await user.page.getByLabel("New text").inputValue(), "");
  await user.reload();
  assert.equal(await user.button("Medicine").getAttribute("aria-current"), "true");
  await user.press("Companies");
  assert.equal(await user.exampleCount("none"), 1);
  assert.equal(await user.page.getByLabel("Name", { exact: true }).inputValue(), "su");
  assert.equal(await user.page.getByLabel("New text").inputValue(), "Half a thought");
  await user.press("Classify pairs");
  assert.deepEqual(await user.page.locator(".marking mark").allTextContents(), ["Vantor", "Norbank"]);
});

test("whatever is removed comes back with undo", async (t) => {
  const user = await visit(t);
  const undo = () => user.press("Undo", user.page.getByRole("navigation"));
  await user.relation("founded").locator("summary").click();
  await user.press("Remove example 1");
  assert.equal(await user.exampleCount("founded"), 4);
  await user.press("Remove the relation acquired");
  assert.notEqual(await user.verdict("agreed to buy"), "acquired");
  await user.button("Edit based in").click();
  await user.page.getByLabel("Name", { exact: true }).fill("sits in");
  await user.press("Save relation");
  assert.equal(await user.exampleCount("sits in"), 5);
  await user.press("Clear the pairs");
  await user.press("Reset task");
  assert.equal(await user.exampleCount("based in"), 5);

  await user.press("Medicine");
  await undo();
  assert.equal(await user.exampleCount("sits in"), 5, "undo goes back to the task that it changes");
  for (let step = 0; step < 4; step++) await undo();
  assert.equal(await user.exampleCount("founded"), 5);
  assert.equal(await user.verdict("agreed to buy"), "acquired");

  await user.newTask("Courts");
  await user.addRelation("sued");
  await user.press("Delete task");
  assert.doesNotMatch(await user.page.evaluate(() => JSON.stringify(localStorage)), /sued|Courts/);
  await undo();
  await user.reload();
  assert.equal(await user.relation("sued").count(), 1);
});

test("an undo that goes over later typing can itself be undone", async (t) => {
  const user = await visit(t);
  const field = user.page.getByLabel("Sentence", { exact: true });
  await field.fill("First");
  await user.press("Reset task");
  await field.fill("Second");
  for (const expected of ["First", "Second"]) {
    await user.press("Undo", user.page.getByRole("navigation"));
    assert.equal(await field.inputValue(), expected);
  }
});

test("a full store is reported, loses nothing, and is caught up with", async (t) => {
  const user = await visit(t);
  await user.page.evaluate(() => {
    for (let size = 1 << 22; size >= 1; size >>= 1) {
      try {
        localStorage.setItem("filler", (localStorage.getItem("filler") ?? "") + "x".repeat(size));
      } catch {
        // A smaller piece may still fit.
      }
    }
  });
  await user.press("none", user.answer(WALKED));
  const alert = user.page.getByRole("alert");
  assert.match(await alert.innerText(), /not saved/);
  await user.press("Medicine");
  await user.press("Companies");
  assert.equal(parseLines(await user.downloadText("Export examples", alert)).at(-1).relation, "none");

  await user.page.evaluate(() => localStorage.removeItem("filler"));
  await user.press("Save again");
  assert.equal(await alert.count(), 0);
  await user.reload();
  assert.equal(await user.exampleCount("none"), 1);
});

test("two tabs add to one task", async (t) => {
  const first = await visit(t);
  const second = await first.openTab();
  await second.press("none", second.answer(WALKED));
  await first.relation("none").getByText("1 example").waitFor();
  await first.press("none", first.answer("gave a talk"));
  await second.relation("none").getByText("2 examples").waitFor();
  assert.equal(await first.exampleCount("none"), 2);
});

test("a damaged entry in storage does not take the rest with it", async (t) => {
  const storage = {
    "relata:tasks": "[{",
    "relata:companies:pairs": '[{"text": 1}]',
    "relata:companies:draft": '{"text": "Kept"}',
  };
  const user = await visit(t, { storage });
  assert.equal(await user.verdict("agreed to buy"), "acquired");
  assert.equal(await user.page.getByLabel("Sentence", { exact: true }).inputValue(), "Kept");
});
