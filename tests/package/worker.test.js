/* global load, teach, ask, solve, failure */
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { openSite } from "../support/site.js";
import { expected, relationsOf } from "../support/task.js";

const site = await openSite();
after(site.close);

/** A page with `relata` and `classifier` in a worker. */
async function start(t) {
  const { page } = await site.visit(t);
  await page.evaluate(async () => {
    // Nothing may run on the page's own thread.
    delete window.WebAssembly;
    window.relata = await load({}, "relata/worker");
    window.classifier = await teach(window.relata);
  });
  return { page, worker: page.workers()[0] };
}

test("has the whole API, with the same errors", async (t) => {
  const { page } = await start(t);
  const got = await page.evaluate(async () => {
    const { relata, classifier } = window;
    const saved = await load({ model: await classifier.save() }, "relata/worker");
    return {
      answers: await ask(await saved.learn()),
      triples: await classifier.extract("Li founded Kestrel.", { terms: ["Li", "Kestrel"], noneRate: 0.2 }),
      text: await relata.files.readText(new TextEncoder().encode("Zoë")),
      error: await failure(relata.learn()),
    };
  });
  assert.deepEqual(relationsOf(got.answers), expected);
  assert.ok(relationsOf(got.triples).includes("founded"));
  assert.deepEqual([got.text, got.error.name, got.error.code], ["Zoë", "RelataError", "no_relations"]);
});

test("an abort stops one call, and dispose ends the worker", async (t) => {
  const { page, worker } = await start(t);
  const abort = () => failure(ask(window.classifier, 5000, { signal: AbortSignal.timeout(50) }));
  assert.equal((await page.evaluate(abort)).name, "TimeoutError");
  assert.deepEqual(await page.evaluate(() => solve(window.relata)), expected);

  const closed = new Promise((resolve) => worker.once("close", resolve));
  const error = await page.evaluate(() => {
    setTimeout(() => window.relata.dispose(), 50);
    return failure(ask(window.classifier, 5000));
  });
  assert.equal(error.code, "disposed");
  await closed;
});

test("a worker that ends rejects the call under way and later ones", async (t) => {
  const { page, worker } = await start(t);
  await worker.evaluate(() => void (self.onmessage = () => self.close()));
  for (let call = 0; call < 2; call++) {
    assert.equal((await page.evaluate(() => failure(ask(window.classifier)))).code, "worker_failed");
  }
});

test("a missing worker script is an error", async (t) => {
  const { page } = await site.visit(t, ({ url }, response) => url.endsWith("thread.js") && response.writeHead(404).end());
  assert.equal((await page.evaluate(() => failure(load({}, "relata/worker")))).code, "worker_failed");
});
