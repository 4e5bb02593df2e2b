// Builds the page if it is out of date, and drives it as a visitor would.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { after, before } from "node:test";
import { fileURLToPath } from "node:url";
import { launch, serve } from "../support/browser.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const DIST = join(ROOT, "web/dist");
/** The page is served from a folder, as most static hosts would. */
const FOLDER = "/tools/relata/";

function build() {
  const changed = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const inside = (folder, recursive) =>
    readdirSync(join(ROOT, folder), { recursive }).map((name) => join(ROOT, folder, name));
  const sources = [
    ...["web/src", "web/public", "examples"].flatMap((folder) => inside(folder, true)),
    ...["web", "npm"].flatMap((folder) => inside(folder, false)).filter((path) => /\.(tgz|ts|html|json)$/.test(path)),
  ];
  if (sources.some((path) => changed(path) > changed(join(DIST, "index.html")))) {
    execFileSync("bash", [join(ROOT, "web/build.sh")]);
  }
}

class Visitor {
  constructor(page) {
    this.page = page;
  }

  button(name, within = this.page) {
    return within.getByRole("button", { name, exact: true });
  }

  /** Waits until the answers have caught up with the task. */
  async settled(expected = "done") {
    await this.page.evaluate(() => new Promise(requestAnimationFrame));
    await this.page.locator('.work[aria-busy="false"]').waitFor();
    const phase = await this.page.locator(".status").getAttribute("data-phase");
    assert.equal(phase, expected, (await this.page.getByRole("alert").allInnerTexts()).join());
  }

  async press(name, within, expected) {
    await this.button(name, within).click();
    await this.settled(expected);
  }

  async reload(expected) {
    await this.page.reload();
    await this.settled(expected);
  }

  /** Waits for a message about the latest action. */
  told(text) {
    return this.page.locator(".toasts").getByText(text).waitFor();
  }

  answer(text) {
    return this.page.locator(".answer").filter({ has: this.page.locator(".sentence", { hasText: text }) });
  }

  async verdict(text) {
    return (await this.answer(text).locator(".pill").innerText()).replace(/ [→↔]$/, "");
  }

  relation(name) {
    return this.page.locator(".relation").filter({ has: this.page.getByRole("heading", { name, exact: true }) });
  }

  async exampleCount(name) {
    return Number(/(\d+) examples?/.exec(await this.relation(name).innerText())?.[1] ?? 0);
  }

  async newTask(name) {
    await this.button("+ New task").click();
    await this.page.getByLabel("Task name").fill(name);
    await this.press("Create", undefined, "empty");
  }

  async addRelation(name, description = "") {
    await this.button("Add a relation").click();
    await this.page.getByLabel("Name", { exact: true }).fill(name);
    await this.page.getByLabel("Description").fill(description);
    await this.press("Save relation");
  }

  /** Types a sentence, and marks its head and tail with the buttons. */
  async mark(text, head, tail) {
    const field = this.page.getByLabel("Sentence", { exact: true });
    await field.fill(text);
    for (const [role, name] of Object.entries({ Head: head, Tail: tail })) {
      await field.evaluate(
        (field, name) => field.setSelectionRange(field.value.indexOf(name), field.value.indexOf(name) + name.length),
        name,
      );
      await this.page.getByRole("button", { name: new RegExp(`^${role}`) }).click();
    }
  }

  async pasteText(text) {
    await this.page.getByLabel("New text").fill(text);
    await this.press("Find relations");
  }

  /** Drops files, given as `{ name: text }`, on the page. */
  async drop(files) {
    const dataTransfer = await this.page.evaluateHandle((files) => {
      const transfer = new DataTransfer();
      for (const [name, text] of Object.entries(files)) transfer.items.add(new File([text], name));
      return transfer;
    }, files);
    await this.page.dispatchEvent("main", "drop", { dataTransfer });
  }

  async choose(button, files) {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.button(button).click()]);
    await chooser.setFiles(files);
  }

  async download(button, within) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.button(button, within).click()]);
    return { name: download.suggestedFilename(), path: await download.path() };
  }

  async downloadText(button, within) {
    return readFileSync((await this.download(button, within)).path, "utf8");
  }
}

export const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
export const parseLines = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/**
 * Sets up a server and a browser for one test file, and gives `visit(t, options)`.
 * Every visit also checks that the page raised no error, broke no policy, and only fetched its own files.
 */
export function demo({ webgpu = false } = {}) {
  let server, browser, intercept;
  before(async () => {
    build();
    const policy = /http-equiv="Content-Security-Policy" content="([^"]+)"/.exec(
      readFileSync(join(DIST, "index.html"), "utf8"),
    )[1];
    server = await serve(DIST, (request, response) => {
      if (!request.url.startsWith(FOLDER)) return Boolean(response.writeHead(404).end());
      request.url = request.url.slice(FOLDER.length - 1);
      // The page has the policy in a meta tag, and the worker gets it here.
      if (request.url.endsWith(".js")) response.setHeader("Content-Security-Policy", policy.replaceAll("&#39;", "'"));
      return intercept?.(request, response);
    });
    browser = await launch({ webgpu });
  });
  after(async () => {
    await browser?.close();
    await server?.close();
  });

  return async function visit(t, { query = "", phase = "done", handler, storage = {}, ...options } = {}) {
    intercept = handler;
    const home = new URL(FOLDER, server.url).href;
    const localStorage = Object.entries(storage).map(([name, value]) => ({ name, value }));
    const storageState = { cookies: [], origins: [{ origin: new URL(home).origin, localStorage }] };
    const context = await browser.newContext({ viewport: { width: 1280, height: 900 }, storageState, ...options });
    context.setDefaultTimeout(webgpu ? 600_000 : 90_000);
    const [requests, faults] = [[], []];
    context.on("request", (request) => requests.push(request));
    context.on("weberror", (error) => faults.push(error.error().message));
    context.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
    t.after(async () => {
      await context.close();
      assert.deepEqual(faults, []);
      const own = (url) => url === home + query || (url.startsWith(home) && !url.includes("?"));
      const strays = requests.filter((request) => request.method() !== "GET" || !own(request.url()));
      assert.deepEqual(
        strays.map((request) => request.url()),
        [],
      );
    });

    async function openTab() {
      const visitor = new Visitor(await context.newPage());
      await visitor.page.goto(home + query);
      if (phase) await visitor.settled(phase);
      return Object.assign(visitor, { openTab, requests });
    }
    return openTab();
  };
}
