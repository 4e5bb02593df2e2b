import assert from "node:assert/strict";
import { launch } from "../support/browser.js";
import { largeFiles } from "../support/site.js";
import { expected, pairs, task } from "../support/task.js";

/** Source text that defines `solve(Relata)`. */
export const SOLVE = `
  async function solve(Relata) {
    const relata = await Relata.load();
    const classifier = await relata.learn(${JSON.stringify(task)});
    const answers = await classifier.classify(${JSON.stringify(pairs)});
    relata.dispose();
    return answers.map((answer) => answer.relation);
  }`;

/** A page's script that uses both entries, and shows their answers or its error. */
export function appScript(main = "relata", worker = "relata/worker") {
  return `
    import { Relata } from "${main}";
    import { Relata as InWorker } from "${worker}";
    ${SOLVE}
    const show = (textContent) => document.body.append(Object.assign(document.createElement("output"), { textContent }));
    solve(Relata).then(async (first) => [first, await solve(InWorker)]).then(JSON.stringify, String).then(show);`;
}

export function appPage(script) {
  return `<!doctype html><link rel="icon" href="data:,"><body>${script}</body>`;
}

/** Opens the app, which must answer in both threads with one wasm module and one download of the model. */
export async function assertAppWorks(url) {
  const browser = await launch();
  try {
    const page = await browser.newPage();
    const requests = [];
    page.on("request", (request) => requests.push(new URL(request.url()).pathname));
    await page.goto(url, { timeout: 300_000 });
    assert.equal(await page.textContent("output", { timeout: 300_000 }), JSON.stringify([expected, expected]));
    assert.equal(largeFiles(requests).length, 2);
  } finally {
    await browser.close();
  }
}
