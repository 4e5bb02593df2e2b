import { launch, serve } from "./browser.js";
import { createProject } from "./project.js";
import { pairs, task } from "./task.js";

const PAGE = `<!doctype html>
<link rel="icon" href="data:,">
<script type="importmap">
  { "imports": { "relata": "/node_modules/relata/dist/index.js", "relata/worker": "/node_modules/relata/dist/worker.js" } }
</script>
<script>
  const task = ${JSON.stringify(task)}, pairs = ${JSON.stringify(pairs)};
  window.load = async (options, entry = "relata") => (await import(entry)).Relata.load(options);
  window.teach = async (relata) => relata.learn(task);
  window.ask = async (classifier, times = 1, options) => classifier.classify(Array(times).fill(pairs).flat(), options);
  window.solve = async (relata) => (await ask(await teach(relata))).map((answer) => answer.relation);
  window.failure = (promise) => promise.then(() => ({}), ({ name, code, message }) => ({ name, code, message }));
</script>`;

/** A browser, and a page that has the installed package and the few helpers above. */
export async function openSite({ webgpu = false } = {}) {
  const project = await createProject({ "index.html": PAGE });
  const browser = await launch({ webgpu });
  return {
    project,
    /** A first visit, on a server of its own that ends with the test. `requests` fills with the paths asked for. */
    async visit(test, handler = () => false) {
      const requests = [];
      const server = await serve(project.folder, (request, response) => {
        requests.push(request.url);
        return handler(request, response);
      });
      const page = await browser.newPage();
      test.after(() => page.close().finally(server.close));
      await page.goto(server.url);
      return { page, requests, url: server.url };
    },
    close: () => browser.close().finally(project.remove),
  };
}

/** The names of the wasm modules and models among some paths. */
export function largeFiles(requests) {
  return requests.flatMap((path) => /[^/]+\.(?:wasm|safetensors)$/.exec(path) ?? []).sort();
}
