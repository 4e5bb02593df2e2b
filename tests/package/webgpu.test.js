/* global load, teach, ask, solve, failure */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { largeFiles, openSite } from "../support/site.js";
import { expected, relationsOf } from "../support/task.js";

const site = await openSite({ webgpu: true });
after(site.close);

/** A page whose adapter says that it is software, or that it is not, whichever this machine really has. */
async function visit(t, { software }) {
  const visited = await site.visit(t);
  await visited.page.evaluate((software) => {
    const info = { isFallbackAdapter: software, architecture: "", description: "" };
    for (const [name, value] of Object.entries(info)) Object.defineProperty(GPUAdapterInfo.prototype, name, { value });
  }, software);
  return visited;
}

function loadAndSolve(page) {
  return page.evaluate(async () => {
    const relata = await load();
    return [relata.device, ...(await solve(relata))];
  });
}

test("webgpu loads its own module alone, and in a worker gives the CPU's scores within 0.05", async (t) => {
  const { page, requests } = await site.visit(t);
  const answersOn = async (device) => {
    const relata = await load({ device }, "relata/worker");
    const answers = await ask(await teach(relata));
    relata.dispose();
    return { device: relata.device, answers };
  };
  const { device, answers } = await page.evaluate(answersOn, "webgpu");
  assert.deepEqual([device, ...relationsOf(answers)], ["webgpu", ...expected]);
  assert.deepEqual(largeFiles(requests), ["relata-webgpu.wasm", "relata.safetensors"]);
  for (const [row, { scores }] of (await page.evaluate(answersOn, "cpu")).answers.entries()) {
    for (const name of expected) assert.ok(Math.abs(scores[name] - answers[row].scores[name]) <= 0.05);
  }
});

test("the module does not rerun its static constructors on each entry, which slows every GPU call", () => {
  const bytes = readFileSync(site.project.path("node_modules/relata/dist/assets/relata-webgpu.wasm"));
  // This is how the linker names the wrappers that do so.
  const exports = WebAssembly.Module.exports(new WebAssembly.Module(bytes));
  assert.ok(!exports.some(({ name }) => name.endsWith("command_export")));
});

test("auto passes over a software adapter, and fetches nothing for it", async (t) => {
  const { page, requests } = await visit(t, { software: true });
  assert.deepEqual(await loadAndSolve(page), ["cpu", ...expected]);
  assert.deepEqual(largeFiles(requests), ["relata-cpu.wasm", "relata.safetensors"]);
});

test("auto takes a real GPU, and losing it rejects the calls without spoiling the next load", async (t) => {
  const { page } = await visit(t, { software: false });
  const outcome = await page.evaluate(async () => {
    const { requestDevice } = GPUAdapter.prototype;
    const { mapAsync } = GPUBuffer.prototype;
    let device;
    GPUAdapter.prototype.requestDevice = async function (...args) {
      return (device = await requestDevice.apply(this, args));
    };
    const relata = await load();
    // The device goes while a result is awaited, and that result never comes.
    GPUBuffer.prototype.mapAsync = () => new Promise(() => device.destroy());
    const errors = await Promise.all([failure(teach(relata)), failure(teach(relata))]);
    GPUBuffer.prototype.mapAsync = mapAsync;
    return [relata.device, ...errors.map(({ code }) => code), (await load({ device: "webgpu" })).device];
  });
  assert.deepEqual(outcome, ["webgpu", "device_lost", "device_lost", "webgpu"]);
});

const FAULTS = {
  "an adapter cannot be had": () => void (GPU.prototype.requestAdapter = () => Promise.reject(new Error("refused"))),
  "the device is refused": () => void (GPUAdapter.prototype.requestDevice = () => Promise.reject(new Error("refused"))),
  "shaders do not compile": () => {
    const { createShaderModule } = GPUDevice.prototype;
    GPUDevice.prototype.createShaderModule = function () {
      return createShaderModule.call(this, { code: "not a shader" });
    };
  },
};

for (const [name, fault] of Object.entries(FAULTS)) {
  test(`where ${name}, auto falls back to the CPU, and webgpu is an error`, async (t) => {
    const { page } = await visit(t, { software: false });
    await page.evaluate(fault);
    assert.deepEqual(await loadAndSolve(page), ["cpu", ...expected]);
    const error = await page.evaluate(() => failure(load({ device: "webgpu" }).then(teach)));
    assert.match(error.code, /^device_(unavailable|lost)$/, error.message);
  });
}
