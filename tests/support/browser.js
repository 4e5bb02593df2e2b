import { accessSync, constants } from "node:fs";
import { once } from "node:events";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import sirv from "sirv";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];
const OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"];

function isProgram(path) {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const path = process.env.CHROMIUM ?? NAMES.flatMap((name) => folders.map((at) => join(at, name))).find(isProgram);
  if (!path) throw new Error("Chromium is not on PATH: install it, or set CHROMIUM to its path");
  return path;
}

/** Starts headless Chromium. With `webgpu`, it has an adapter even on a machine without a GPU: a software one. */
export function launch({ webgpu = false } = {}) {
  return chromium.launch({
    executablePath: findChromium(),
    chromiumSandbox: process.getuid?.() !== 0,
    args: [...OFFLINE, webgpu ? "--enable-unsafe-webgpu" : "--disable-gpu"],
  });
}

/**
 * Serves a folder on a free local port, and gives `{ url, close }`. The URL ends in a slash.
 * `handler(request, response)` sees each request first, and returns true if it has answered it.
 */
export async function serve(folder, handler = () => false) {
  const files = sirv(folder, { dev: true });
  const server = createServer(async (request, response) => {
    if (!(await handler(request, response)) && !response.headersSent) files(request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
