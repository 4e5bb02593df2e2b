// Times the packed package's CPU module in Chromium: npm run measure

/* global load */
import { readFileSync } from "node:fs";
import { inRepository } from "../support/project.js";
import { openSite } from "../support/site.js";

const ready = ["companies", "medicine", "software"].flatMap((name) => {
  const lines = readFileSync(inRepository(`examples/${name}/examples.jsonl`), "utf8");
  return lines.trim().split("\n").map(JSON.parse);
});
const examples = [...ready, ...ready.map((row) => ({ ...row, text: `Reportedly, ${row.text}` }))];

async function measure(examples) {
  const results = {};
  async function time(name, runs, work) {
    const times = [];
    for (let run = 0; run < runs; run++) {
      const start = performance.now();
      await work(run);
      times.push(Math.round(performance.now() - start));
    }
    times.sort((a, b) => a - b);
    results[name] = { runs, "median ms": times[runs >> 1], "slowest ms": times.at(-1) };
  }
  const sixty = examples.slice(0, 60);
  let relata, classifier;
  await time("load", 1, async () => (relata = await load({ device: "cpu" }, "relata/worker")));
  await time("learn 60 new examples", 1, async () => (classifier = await relata.learn({ examples: sixty })));
  await time("learn 60 encoded examples", 11, () => relata.learn({ examples: sixty }));
  await time("learn them and 1 new one", 11, (run) => relata.learn({ examples: [...sixty, examples[60 + run]] }));
  await time("classify 60 pairs", 3, () => classifier.classify(sixty));
  return results;
}

const site = await openSite();
const endings = [site.close];
try {
  const { page } = await site.visit({ after: (ending) => endings.unshift(ending) });
  console.table(await page.evaluate(measure, examples));
} finally {
  for (const ending of endings) await ending();
}
