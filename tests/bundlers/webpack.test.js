import { test } from "node:test";
import { serve } from "../support/browser.js";
import { createProject } from "../support/project.js";
import { appPage, appScript, assertAppWorks } from "./app.js";

test("a webpack build", async (t) => {
  const files = { "dist/index.html": appPage('<script src="main.js"></script>'), "src/index.js": appScript() };
  const project = await createProject(files, ["webpack@5", "webpack-cli@6"]);
  t.after(project.remove);
  await project.run(process.execPath, ["node_modules/webpack/bin/webpack.js", "--mode", "production"]);
  const server = await serve(project.path("dist"));
  t.after(server.close);
  await assertAppWorks(server.url);
});
