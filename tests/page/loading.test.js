import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { demo, ROOT } from "./demo.js";

const visit = demo();
const isModel = (request) => request.url.includes(".safetensors");

test("it shows the task and the download's progress, and takes work, before the model has come", async (t) => {
  let finish;
  const handler = (request, response) => {
    if (!isModel(request)) return false;
    const bytes = readFileSync(join(ROOT, "web/dist", request.url));
    response.writeHead(200, { "Content-Length": bytes.length }).write(bytes.subarray(0, 5e6));
    finish = () => response.end(bytes.subarray(5e6));
    return true;
  };
  const user = await visit(t, { handler, phase: null });
  await user.page.waitForFunction(() => document.querySelector("progress")?.value >= 5e6);
  assert.match(await user.page.locator(".status").innerText(), /Downloading [\d.]+ of [\d.]+ MB/);
  assert.equal(await user.exampleCount("founded"), 5);
  await user.mark("Vantor bought Pennywise.", "Vantor", "Pennywise");
  await user.button("Classify").click();
  finish();
  await user.settled();
  assert.equal(await user.verdict("Vantor bought"), "acquired");
  const modules = user.requests.map((request) => request.url()).filter((url) => url.endsWith(".wasm"));
  assert.match(modules.join(), /^[^,]*relata-cpu[^,]*$/, "only the CPU module is fetched");
});

test("a failed download is reported, and can be tried again", async (t) => {
  let broken = true;
  const handler = (request, response) => broken && isModel(request) && Boolean(response.writeHead(503).end());
  const user = await visit(t, { handler, phase: "failed" });
  assert.match(await user.page.getByRole("alert").innerText(), /\.safetensors/);
  broken = false;
  await user.press("Try again");
  assert.equal(await user.verdict("agreed to buy"), "acquired");
});

test("asking for WebGPU where there is none offers the CPU", async (t) => {
  const user = await visit(t, { query: "?device=webgpu", phase: "failed" });
  assert.match(await user.page.getByRole("alert").innerText(), /GPU/);
  assert.equal(await user.page.getByRole("link", { name: "Use the CPU" }).getAttribute("href"), "?device=cpu");
});
