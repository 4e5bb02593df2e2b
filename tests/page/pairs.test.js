import assert from "node:assert/strict";
import { test } from "node:test";
import { demo } from "./demo.js";

const visit = demo();
const BOUGHT = "agreed to buy Finch Pay";

test("it opens answered, on each of three ready tasks", async (t) => {
  const user = await visit(t);
  assert.match(await user.page.locator(".status").innerText(), /CPU\s+Answered in [\d.]+ m?s/);
  assert.equal(await user.verdict(BOUGHT), "acquired");
  const card = user.answer(BOUGHT);
  assert.match(await card.locator(".confidence").innerText(), /\d+% sure/);
  assert.match(await card.locator(".nearest").innerText(), /^Nearest example \(acquired\): .+\.$/);
  assert.equal(await card.locator(".chart li").count(), 4);
  assert.match(await card.locator(".chart li").first().innerText(), /^acquired/);
  assert.match(await card.locator(".track").first().getAttribute("aria-label"), /inside the boundary/);

  await user.press("Medicine");
  assert.equal(await user.verdict("Rifampicin lowers"), "interacts with");
  await user.press("Software");
  assert.equal(await user.verdict("has maintained Snapgrid"), "maintained by");
});

test("one click corrects an answer, all answers follow, and it can be undone", async (t) => {
  const user = await visit(t);
  const SIMILAR = "Last week Oberon Bank agreed to buy Finch Pay too.";
  await user.mark(SIMILAR, "Oberon Bank", "Finch Pay");
  await user.press("Classify");
  assert.equal(await user.verdict(SIMILAR), "acquired");

  const original = user.answer(`${BOUGHT}.`);
  await user.press("none", original);
  assert.equal(await user.verdict(`${BOUGHT}.`), "none");
  assert.equal(await original.locator(".bar.inside").count(), 0);
  assert.equal(await user.verdict(SIMILAR), "none");
  assert.match(await user.answer(SIMILAR).locator(".nearest").innerText(), /\(none\): Last week/);

  await user.press("based in", original);
  assert.equal(await user.verdict(`${BOUGHT}.`), "based in");
  assert.deepEqual([await user.exampleCount("based in"), await user.exampleCount("none")], [6, 0]);

  const tasks = user.page.getByRole("navigation");
  await user.press("Undo", tasks);
  await user.press("Undo", tasks);
  assert.equal(await user.verdict(`${BOUGHT}.`), "acquired");
});

test("the mouse marks whole words, for a relation that was just added", async (t) => {
  const user = await visit(t);
  await user.addRelation("sued", "the head took the tail to court");
  const field = user.page.getByLabel("Sentence", { exact: true });
  await field.fill("Orla Capital sued Vantor in May.");
  const pointAt = (offset) =>
    user.page.locator(".marking div").evaluate((copy, offset) => {
      const walker = document.createTreeWalker(copy, NodeFilter.SHOW_TEXT);
      while (walker.nextNode() && offset >= walker.currentNode.length) offset -= walker.currentNode.length;
      const range = new Range();
      range.setStart(walker.currentNode, offset);
      range.setEnd(walker.currentNode, offset + 1);
      const { x, y, height } = range.getBoundingClientRect();
      return [x, y + height / 2].map(Math.round);
    }, offset);
  await user.page.mouse.move(...(await pointAt(1)));
  await user.page.mouse.down();
  await user.page.mouse.move(...(await pointAt(8)), { steps: 3 });
  await user.page.mouse.up();
  await user.page.mouse.dblclick(...(await pointAt(20)));
  const marks = user.page.locator(".marking mark");
  assert.deepEqual(await marks.allTextContents(), ["Orla Capital", "Vantor"]);

  await field.fill("😀 Orla Capital sued Vantor in May.");
  assert.deepEqual(await marks.allTextContents(), ["Orla Capital", "Vantor"], "the marks follow an edit");
  await user.press("sued", user.page.locator(".composer"));
  assert.equal(await user.exampleCount("sued"), 1);

  await user.mark("Norbank sued Tidewell in June.", "Norbank", "Tidewell");
  await user.press("Classify");
  assert.equal(await user.verdict("Norbank sued"), "sued");
});

test("the keyboard alone marks a pair and asks for it", async (t) => {
  const user = await visit(t);
  const { keyboard } = user.page;
  const field = user.page.getByLabel("Sentence", { exact: true });
  for (let tabs = 0; tabs < 20 && !(await field.evaluate((field) => field.matches(":focus"))); tabs++)
    await keyboard.press("Tab");
  await keyboard.type("Vantor bought Pennywise");
  for (const key of ["Home", "Shift+ArrowRight", "Enter", "End", "Shift+ArrowLeft", "Enter", "Enter"])
    await keyboard.press(key);
  await user.settled();
  assert.match(await user.answer("Vantor bought").locator(".fact").innerText(), /^Vantor acquired → Pennywise$/);
  assert.equal(await field.inputValue(), "");
});

test("HTML stays text, wherever it is put", async (t) => {
  const user = await visit(t);
  const [image, bold] = ['<img src="x" onerror="document.title=1">', "<b>Pennywise</b>"];
  await user.newTask(bold);
  await user.addRelation(image, `bought ${image}`);
  await user.mark(`Norbank bought ${bold} ${image}.`, "Norbank", bold);
  await user.press("Classify");
  await user.press(image, user.answer("Norbank"));
  assert.equal(await user.answer("Norbank").locator(".sentence").innerText(), `Norbank bought ${bold} ${image}.`);
  const injected = user.page.locator('b, img[src="x"], main script');
  assert.equal(await injected.count(), 0);

  await user.press("Text to graph");
  const text = `Norbank bought ${bold} ${image}. <script>document.title=1</script>`;
  await user.pasteText(text);
  assert.equal(await user.page.locator(".prose").innerText(), text);
  assert.equal(await injected.count(), 0);
});

test("a pair or a relation that the model cannot use says why", async (t) => {
  const user = await visit(t);
  await user.mark(`Norbank ${"waited and ".repeat(400)}bought Pennywise.`, "Norbank", "Pennywise");
  await user.press("Classify");
  assert.match(
    await user.answer("waited and").locator(".problem").innerText(),
    /no answer: the head and the tail stretch over \d+ tokens/,
  );
  assert.equal(await user.verdict(BOUGHT), "acquired");

  await user.addRelation("Other");
  assert.match(await user.relation("Other").innerText(), /reads this name as “none”/);
  await user.addRelation("founded");
  assert.match(await user.page.getByRole("alert").innerText(), /already has a relation of that name/);
  await user.page.getByLabel("Name", { exact: true }).fill("r1");
  await user.press("Save relation", undefined, "failed");
  assert.match(await user.page.getByRole("alert").innerText(), /"r1" has no example/);
  await user.press("Remove the relation r1");
});
