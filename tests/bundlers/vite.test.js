import { after, test } from "node:test";
import { build, createServer } from "vite";
import { serve } from "../support/browser.js";
import { createProject } from "../support/project.js";
import { appPage, appScript, assertAppWorks } from "./app.js";

const project = await createProject({
  "index.html": appPage('<script type="module" src="/main.js"></script>'),
  "main.js": appScript(),
});
after(project.remove);
const options = { root: project.folder, logLevel: "warn" };

test("Vite's development server", async (t) => {
  const server = await createServer({ ...options, server: { host: "127.0.0.1", port: 0 } });
  t.after(() => server.close());
  await server.listen();
  await assertAppWorks(server.resolvedUrls.local[0]);
});

test("a Vite build", async (t) => {
  await build(options);
  const server = await serve(project.path("dist"));
  t.after(server.close);
  await assertAppWorks(server.url);
});
