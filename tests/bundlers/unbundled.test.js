import assert from "node:assert/strict";
import { after, test } from "node:test";
import { serve } from "../support/browser.js";
import { createProject } from "../support/project.js";
import { expected } from "../support/task.js";
import { appPage, appScript, assertAppWorks, SOLVE } from "./app.js";

const DIST = "./node_modules/relata/dist";
const PRINT = "(answers) => console.log(JSON.stringify(answers))";

const project = await createProject({
  "index.html": appPage(`<script type="module">${appScript(`${DIST}/index.js`, `${DIST}/worker.js`)}</script>`),
  "main.js": `import { Relata } from "relata"; ${SOLVE} solve(Relata).then(${PRINT});`,
  "main.cjs": `const { Relata } = require("relata"); ${SOLVE} solve(Relata).then(${PRINT});`,
});
after(project.remove);

test("a plain module script", async (t) => {
  const server = await serve(project.folder);
  t.after(server.close);
  await assertAppWorks(server.url);
});

test("Node, by import and by require", async () => {
  for (const script of ["main.js", "main.cjs"]) {
    assert.deepEqual(JSON.parse(await project.run(process.execPath, [script])), expected);
  }
});
