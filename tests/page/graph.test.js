import assert from "node:assert/strict";
import { test } from "node:test";
import { demo } from "./demo.js";

const visit = demo();
const TEXT = "Norbank bought Pennywise for $40 million. Tidewell is based in Lisbon.";
const [BOUGHT, BASED] = ["Norbank acquired Pennywise", "Tidewell based in Lisbon"];

async function read(t, text = TEXT) {
  const user = await visit(t);
  await user.press("Text to graph");
  await user.pasteText(text);
  return user;
}

test("pasted text is marked and drawn, and an edge shows its sentence and takes a correction", async (t) => {
  const user = await read(t);
  const marks = await user.page.locator(".prose mark").allInnerTexts();
  for (const name of ["Norbank", "Pennywise", "Tidewell", "Lisbon"]) assert.ok(marks.includes(name), name);

  await user.button(BOUGHT).click();
  const evidence = user.page.getByRole("region", { name: "Evidence" });
  assert.match(await evidence.locator(".sentence").innerText(), /^Norbank bought Pennywise for \$40 million\./);
  await user.page.locator(".prose mark", { hasText: "Lisbon" }).click();
  assert.deepEqual(await evidence.locator("mark").allInnerTexts(), ["Tidewell", "Lisbon"]);

  await user.press("none", evidence);
  assert.equal(await user.button(BASED).count(), 0);
  assert.match(await evidence.innerText(), /no longer in the graph/);
  assert.equal(await user.exampleCount("none"), 1);

  await user.button(BOUGHT).click();
  await user.press("It runs the other way");
  await user.button("Pennywise acquired Norbank").waitFor();
  assert.equal(await user.button(BOUGHT).count(), 0);
});

test("dropped files make one graph, which exports as GraphML and Turtle", async (t) => {
  const user = await read(t);
  await user.press("Remove Pasted text");
  await user.press("Remove Sample");
  await user.drop({
    "news.txt": TEXT,
    "notes.md": "# Notes\n\n**Tidewell** is based in Lisbon.\n\n```\nVantor bought Hexa.\n```\n",
  });
  await user.told("notes.md");
  await user.press("All in one graph");
  await user.button(BASED).click();
  assert.match(await user.page.locator(".evidence").innerText(), /from 2 sentences[^]*news.txt[^]*notes.md/);

  const { labels, counts } = await user.page.evaluate(
    (xml) => {
      const graph = new DOMParser().parseFromString(xml, "application/xml");
      const values = (key) => [...graph.querySelectorAll(`[key="${key}"]`)].map((data) => data.textContent);
      return { labels: values("label"), counts: values("count") };
    },
    await user.downloadText("Export GraphML"),
  );
  assert.ok(labels.includes("Norbank") && !labels.includes("Vantor"), labels.join());
  assert.equal(counts.length, await user.page.locator(".edge").count());
  assert.ok(counts.includes("2"));
  assert.match(await user.downloadText("Export Turtle"), /entity:norbank\s+relation:acquired\s+entity:pennywise/);

  await user.page.getByLabel("Filter the facts").fill("lisbon");
  await user.page.getByLabel("As a list").check();
  assert.match(await user.page.locator(".facts").innerText(), /^Tidewell based in → Lisbon\s+>?\d+%$/);
});

test("a long text can be stopped and resumed, and its marks stay on their words", async (t) => {
  const user = await read(t);
  const filler = `${"It rained all day, and so we stayed at home and did very little. ".repeat(25)}\n\n`;
  await user.drop({ "long.txt": `😀 ${filler.repeat(6)}${TEXT}` });
  // Pressed from inside the page, since a fast machine could finish before a click from here arrives.
  await user.page.waitForFunction(() => {
    const stop = document.querySelector(".status button");
    stop?.click();
    return stop;
  });
  await user.settled("stopped");
  assert.equal(await user.button(BASED).count(), 0);
  await user.press("Go on");
  await user.button(BASED).click();
  assert.deepEqual(await user.page.locator(".prose .selected").allInnerTexts(), ["Tidewell", "Lisbon"]);
  assert.match(await user.page.locator(".evidence").innerText(), /from 1 sentence/);
});

test("a text can be edited, and a missed sentence taken to be taught", async (t) => {
  const user = await read(t);
  await user.button("Edit Pasted text").click();
  await user.page.getByRole("textbox", { name: "Text of Pasted text" }).fill("Tidewell is based in Porto.");
  await user.press("Save text");
  await user.button("Tidewell based in Porto").waitFor();
  await user.page.locator(".prose").selectText();
  await user.press("Teach the selection");
  assert.equal(await user.page.getByLabel("Sentence", { exact: true }).inputValue(), "Tidewell is based in Porto.");
});

test("strictness moves the scores", async (t) => {
  const user = await visit(t);
  const none = [];
  for (const strictness of ["lenient", "balanced", "strict"]) {
    await user.page.getByLabel("Strictness").selectOption(strictness);
    await user.settled();
    const { scores } = JSON.parse((await user.downloadText("Export answers")).trim().split("\n").at(-1));
    none.push(1 - Object.values(scores).reduce((a, b) => a + b));
  }
  assert.ok(none[0] < none[1] && none[1] < none[2], none.join());
});
