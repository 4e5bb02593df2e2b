import { readFile } from "node:fs/promises";
import { Relata } from "relata";
import type { Plugin } from "vite";

const MODULE = "virtual:ready-tasks";
const TITLES = { companies: "Companies", medicine: "Medicine", software: "Software" };

async function readTask({ files }: Relata, id: string, name: string) {
  const bytes = (file: string) => readFile(new URL(`../examples/${id}/${file}`, import.meta.url));
  const pairs = await files.readPairs(await bytes("pairs.jsonl"));
  const unread = pairs.find((pair) => "error" in pair);
  if (unread) throw new Error(`examples/${id}/pairs.jsonl: ${JSON.stringify(unread)}`);
  return {
    id,
    name,
    relations: await files.readRelations(await bytes("relations.json")),
    examples: await files.readExamples(await bytes("examples.jsonl")),
    pairs,
    text: await files.readText(await bytes("text.txt")),
  };
}

/** Reads the tasks in examples/ at build time, so that the page can show them while the model downloads. */
export function readyTasks(): Plugin {
  return {
    name: "ready-tasks",
    resolveId: (id) => (id === MODULE ? `\0${MODULE}` : undefined),
    async load(id) {
      if (id !== `\0${MODULE}`) return;
      const relata = await Relata.load({ device: "cpu" });
      try {
        const tasks = await Promise.all(Object.entries(TITLES).map(([task, name]) => readTask(relata, task, name)));
        return `export default ${JSON.stringify(tasks)};`;
      } finally {
        relata.dispose();
      }
    },
  };
}
