import assert from "node:assert/strict";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { createProject } from "../support/project.js";
import { expected, pairs, relationsOf, task } from "../support/task.js";

const project = await createProject();
after(project.remove);
const { Relata } = await project.import("relata");

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");
const MEGABYTE = 2 ** 20;
const DISPOSED = { code: "disposed", message: /has been disposed/ };
const many = Array(2000).fill(pairs[0]);

async function start() {
  const relata = await Relata.load();
  return { relata, classifier: await relata.learn(task) };
}

/** `start`, with a weak hold on the wasm instance's memory. */
async function startWatched() {
  const { instantiate } = WebAssembly;
  let memory;
  WebAssembly.instantiate = async (...args) => {
    const made = await instantiate(...args);
    memory = new WeakRef(made.instance.exports.memory);
    return made;
  };
  return { ...(await start().finally(() => (WebAssembly.instantiate = instantiate))), memory };
}

async function assertWorks(classifier) {
  assert.deepEqual(relationsOf(await classifier.classify(pairs)), expected);
}

test("disposing one of two leaves the other working, and a third can be loaded", async () => {
  const [first, second] = await Promise.all([start(), start()]);
  first.relata.dispose();
  first.relata.dispose();
  await assert.rejects(first.relata.learn(task), DISPOSED);
  await assert.rejects(first.classifier.classify([]), DISPOSED);
  await assert.rejects(first.relata.files.readText(new Uint8Array()), DISPOSED);
  first.classifier.dispose();
  await assertWorks(second.classifier);
  second.relata.dispose();
  await assertWorks((await start()).classifier);
});

test("disposing a model rejects the call under way and those that wait", async () => {
  const { relata, classifier } = await start();
  const calls = [classifier.classify(many), classifier.extract("Li met Bo."), relata.learn(task)];
  setTimeout(() => relata.dispose(), 10);
  await Promise.all(calls.map((call) => assert.rejects(call, DISPOSED)));
});

test("disposing a classifier lets its calls finish, and spares the model's others", async () => {
  const { relata, classifier } = await start();
  const other = await relata.learn(task);
  const answers = classifier.classify(pairs);
  classifier.dispose();
  classifier.dispose();
  assert.deepEqual(relationsOf(await answers), expected);
  await assert.rejects(classifier.classify(pairs), DISPOSED);
  await assertWorks(other);
});

test("calls are answered in order, and an abort stops only its own", async () => {
  const { classifier } = await start();
  const order = [];
  await Promise.all([20, 1].map((size) => classifier.classify(many.slice(0, size)).then(() => order.push(size))));
  assert.deepEqual(order, [20, 1]);

  const aborted = classifier.classify(many, { signal: AbortSignal.timeout(10) });
  await Promise.all([assert.rejects(aborted, { name: "TimeoutError" }), assertWorks(classifier)]);
  await assert.rejects(classifier.extract("", { signal: AbortSignal.abort() }), { name: "AbortError" });
  await assert.rejects(Relata.load({ signal: AbortSignal.abort() }), { name: "AbortError" });
});

test("dispose gives the memory back, even while the model is still referred to", async () => {
  const { relata, classifier, memory } = await startWatched();
  relata.dispose();
  for (let tries = 0; tries < 20 && memory.deref(); tries++) await sleep(10).then(collectGarbage);
  assert.equal(memory.deref(), undefined);
  await assert.rejects(classifier.save(), DISPOSED);
});

test("memory levels off over 1,000 calls of varied length", async (t) => {
  const { relata, classifier, memory } = await startWatched();
  const used = [];
  for (let call = 1; call <= 1000; call++) {
    const words = call % 50 === 0 ? 150 - call / 50 : (call * 7) % 13;
    const pair = { ...pairs[0], text: `${pairs[0].text} ${call}${" so".repeat(words)}` };
    if (call % 10 === 1) (await relata.learn({ examples: [{ ...pair, relation: "founded" }] })).dispose();
    else if (call % 10 === 2) await classifier.extract(pair.text);
    else await classifier.classify([pair]);
    if (call !== 200 && call !== 1000) continue;
    collectGarbage();
    used.push(memory.deref().buffer.byteLength + process.memoryUsage().heapUsed);
  }
  t.diagnostic(`MB after 200 and 1,000 calls: ${used.map((bytes) => (bytes / MEGABYTE).toFixed(1)).join(", ")}`);
  assert.ok(used[1] - used[0] < 2 * MEGABYTE);
});

test("running out of memory rejects the calls, and the process goes on", async () => {
  const script = `
    import { Relata } from "relata";
    const [task, pairs] = ${JSON.stringify([task, pairs])};
    const classifier = await (await Relata.load()).learn(task);
    const huge = Array(6).fill({ ...pairs[0], note: "x".repeat(40e6) });
    const calls = [classifier.classify(huge), classifier.classify(pairs)];
    const codes = await Promise.all(calls.map((call) => call.catch((error) => error.code)));
    const [answer] = await (await (await Relata.load()).learn(task)).classify(pairs);
    console.log(...codes, answer.relation);`;
  await project.write("crash.js", script);
  const output = await project.run(process.execPath, ["--wasm-max-mem-pages=3000", "crash.js"]);
  assert.equal(output.trim(), "crashed crashed founded");
});
