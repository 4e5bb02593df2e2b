/* global load, solve, failure */
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { largeFiles, openSite } from "../support/site.js";
import { expected } from "../support/task.js";

const site = await openSite();
after(site.close);

const MODEL_PATH = "node_modules/relata/dist/assets/relata.safetensors";
const MODEL = readFileSync(site.project.path(MODEL_PATH));
const CPU_FILES = ["relata-cpu.wasm", "relata.safetensors"];

const loadAndSolve = (page, options) => page.evaluate(async (options) => solve(await load(options)), options);
const failToLoad = (page, options) => page.evaluate((options) => failure(load(options)), options);

function cached(page) {
  return page.evaluate(async () => {
    const keys = await (await caches.open("relata")).keys();
    return keys.map(({ url }) => new URL(url).pathname.split("/").pop()).sort();
  });
}

/** A handler that gives the first requests for a path these answers, one each. */
function answering(path, ...answers) {
  return (request, response) => {
    const answer = request.url.endsWith(path) && answers.shift();
    if (answer) answer(response);
    return Boolean(answer);
  };
}

async function assertProgress(page, options) {
  const reports = await page.evaluate(async (options) => {
    const reports = [];
    (await load({ ...options, onProgress: (progress) => reports.push(progress) })).dispose();
    return reports;
  }, options);
  const { total } = reports[0];
  assert.deepEqual([reports[0].loaded, reports.at(-1).loaded], [0, total]);
  assert.ok(reports.every((report, at) => report.total === total && report.loaded > (reports[at - 1]?.loaded ?? -1)));
  return reports;
}

test("a first visit takes the CPU module alone, from its own site, in at most 22 MB with gzip", async (t) => {
  const { page, requests, url } = await site.visit(t);
  const elsewhere = [];
  page.on("request", (request) => request.url().startsWith(url) || elsewhere.push(request.url()));
  assert.deepEqual(await loadAndSolve(page), expected);
  assert.deepEqual(elsewhere, []);
  assert.deepEqual(largeFiles(requests), CPU_FILES);

  const files = requests.filter((path) => path !== "/").map((path) => readFileSync(site.project.path(path)));
  const bytes = files.reduce((sum, file) => sum + gzipSync(file).length, 0);
  t.diagnostic(`${bytes} bytes with gzip`);
  assert.ok(bytes <= 22e6);
});

test("progress rises to a total that never changes, and a second visit is served from the cache", async (t) => {
  const { page, requests } = await site.visit(t);
  const first = await assertProgress(page);
  assert.ok(first.length > 3);
  await page.reload();
  assert.equal((await assertProgress(page))[0].total, first[0].total);
  assert.deepEqual(largeFiles(requests), CPU_FILES);
});

const WRONG_ANSWERS = [
  ["bad_model", (response) => response.setHeader("cache-control", "max-age=999").end("<!doctype html><p>Sign in")],
  ["bad_model", (response) => response.end(MODEL.subarray(0, MODEL.length >> 1))],
  ["bad_model", (response) => response.end(Buffer.from(MODEL).fill(7, MODEL.length - 99))],
  ["download_failed", (response) => response.writeHead(404).end()],
  ["download_failed", (response) => response.write(MODEL.subarray(0, 1e6), () => response.destroy())],
];

for (const kind of ["bundled", "custom"]) {
  test(`a page, half a file or a damaged one for the ${kind} model names the URL, and is not kept`, async (t) => {
    const { page, url } = await site.visit(t, answering(MODEL_PATH, ...WRONG_ANSWERS.map(([, answer]) => answer)));
    const options = kind === "custom" ? { model: url + MODEL_PATH } : {};
    for (const [code] of WRONG_ANSWERS) {
      const error = await failToLoad(page, options);
      assert.equal(error.code, code, error.message);
      assert.ok(error.message.includes(url + MODEL_PATH), error.message);
      assert.ok(!(await cached(page)).includes("relata.safetensors"));
    }
    assert.deepEqual(await loadAndSolve(page, options), expected);
  });
}

test("a page in place of the wasm module names the URL", async (t) => {
  const { page } = await site.visit(t, answering(".wasm", WRONG_ANSWERS[0][1]));
  assert.match((await failToLoad(page)).message, /^http.*relata-cpu\.wasm is not/);
  assert.deepEqual(await loadAndSolve(page), expected);
});

test("a custom model is never stale, and has progress without a length", async (t) => {
  const lasting = (body) => (response) => response.writeHead(200, { "cache-control": "max-age=999" }).end(body);
  const { page } = await site.visit(t, answering("mine", lasting(MODEL), lasting("replaced")));
  await assertProgress(page, { model: "mine" });
  assert.equal((await failToLoad(page, { model: "mine" })).code, "bad_model");
});

test("a spoiled entry in the cache is fetched again, and an older version's is removed", async (t) => {
  const { page, requests } = await site.visit(t);
  await loadAndSolve(page);
  await page.evaluate(async () => {
    const cache = await caches.open("relata");
    const { url } = (await cache.keys()).find(({ url }) => url.includes("safetensors"));
    for (const key of [url, `${url}0`]) await cache.put(key, new Response("spoiled"));
  });
  assert.deepEqual(await loadAndSolve(page), expected);
  assert.deepEqual(largeFiles(requests), [...CPU_FILES, "relata.safetensors"]);
  assert.deepEqual(await cached(page), CPU_FILES);
});

test("loads with the cache off, full or missing", async (t) => {
  const { page } = await site.visit(t);
  assert.deepEqual(await loadAndSolve(page, { cache: false }), expected);
  assert.deepEqual(await cached(page), []);
  await page.evaluate(() => {
    Cache.prototype.put = () => Promise.reject(new DOMException("full", "QuotaExceededError"));
  });
  assert.deepEqual(await loadAndSolve(page), expected);
  // This is what a page on plain HTTP lacks.
  await page.evaluate(() => delete window.caches && delete Crypto.prototype.subtle);
  assert.deepEqual(await loadAndSolve(page), expected);
});

test("an abort ends a stalled download", async (t) => {
  let closed;
  const stall = (response) => {
    closed = once(response, "close");
    response.write(MODEL.subarray(0, 1e6), () => page.evaluate(() => window.stopper.abort()));
  };
  const { page } = await site.visit(t, answering(MODEL_PATH, stall));
  const error = await page.evaluate(() => failure(load({ signal: (window.stopper = new AbortController()).signal })));
  assert.equal(error.name, "AbortError");
  await closed;
  assert.deepEqual(await loadAndSolve(page), expected);
});
