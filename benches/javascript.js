// Prints one contender's seconds in one runtime: node javascript.js JOB node|chromium ours|peer THREADS

import { readFileSync } from "node:fs";
import { join } from "node:path";
import sirv from "sirv";
import { launch, serve } from "../tests/support/browser.js";
import { measure, ours, peer } from "./contenders.js";

const [job, runtime, contender, threads] = process.argv.slice(2);
const text = (name) => readFileSync(join(job, name), "utf8");
const rows = (name) => text(name).trim().split("\n").map(JSON.parse);
const inputs = {
  examples: rows("examples.jsonl"),
  pairs: rows("pairs.jsonl"),
  sample: rows("prose-sample.jsonl").filter((_, index) => index % 4 === 0),
  book: text("book.txt"),
};

function inNode() {
  const load = async () =>
    contender === "ours" ? ours(await import("relata")) : peer(await import("@huggingface/transformers"), job, Number(threads));
  return measure(load, inputs);
}

async function inChromium() {
  const jobFiles = sirv(job, { dev: true });
  const site = await serve(import.meta.dirname, (request, response) => {
    // The peer's threads need an isolated page.
    response.setHeader("Cross-Origin-Opener-Policy", "same-origin").setHeader("Cross-Origin-Embedder-Policy", "require-corp");
    if (request.url === "/") return response.setHeader("Content-Type", "text/html").end("<!doctype html>");
    if (request.url.startsWith("/peer/")) jobFiles(request, response);
    return request.url.startsWith("/peer/");
  });
  const browser = await launch();
  try {
    const page = await browser.newPage();
    await page.goto(site.url);
    return await page.evaluate(
      async ([contender, threads, inputs]) => {
        const { measure, ours, peer } = await import("/contenders.js");
        const loadPeer = async () => {
          const library = await import("/node_modules/@huggingface/transformers/dist/transformers.min.js");
          const runtime = `${location.origin}/node_modules/onnxruntime-web/dist/ort-wasm-simd-threaded`;
          library.env.backends.onnx.wasm.wasmPaths = { mjs: `${runtime}.mjs`, wasm: `${runtime}.wasm` };
          return peer(library, "/", threads);
        };
        const loadOurs = async () => ours(await import("/node_modules/relata/dist/index.js"));
        return measure(contender === "ours" ? loadOurs : loadPeer, inputs);
      },
      [contender, Number(threads), inputs],
    );
  } finally {
    await browser.close();
    await site.close();
  }
}

const seconds = await (runtime === "node" ? inNode() : inChromium());
if (seconds.sample) seconds.sample *= rows("prose-sample.jsonl").length / inputs.sample.length;
console.log(JSON.stringify(seconds));
