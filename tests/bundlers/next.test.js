import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { after, test } from "node:test";
import { createProject } from "../support/project.js";
import { expected } from "../support/task.js";
import { SOLVE } from "./app.js";

const NEXT = "node_modules/next/dist/bin/next";
const QUIET = { NEXT_TELEMETRY_DISABLED: "1", NO_COLOR: "1" };
const ROUTE = `
  import { Relata } from "relata";
  ${SOLVE}
  export async function GET() {
    return Response.json(await solve(Relata).catch(String));
  }`;

const project = await createProject({ "app/answers/route.js": ROUTE }, ["next@16", "react@19", "react-dom@19"]);
after(project.remove);

/** Serves the build until the test ends, and gives its URL. */
function start(t) {
  const options = { cwd: project.folder, env: { ...process.env, ...QUIET }, stdio: ["ignore", "pipe", "inherit"] };
  const server = spawn(process.execPath, [NEXT, "start", "--hostname", "127.0.0.1", "--port", "0"], options);
  const exited = once(server, "exit");
  t.after(() => server.kill() && exited);
  return new Promise((resolve, reject) => {
    let output = "";
    server.stdout.on("data", (text) => {
      const url = /(http:\/\/127\.0\.0\.1:\d+).*Ready/s.exec((output += text))?.[1];
      if (url) resolve(url);
    });
    exited.then(() => reject(new Error(`Next ended: ${output}`)));
  });
}

for (const bundler of ["turbopack", "webpack"]) {
  test(`a Next server route, built with ${bundler}`, async (t) => {
    await project.run(process.execPath, [NEXT, "build", `--${bundler}`], QUIET);
    const response = await fetch(`${await start(t)}/answers`);
    assert.deepEqual(await response.json(), expected);
  });
}
