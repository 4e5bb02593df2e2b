// The script that runs in the worker. remote.ts is its other end.

import { asRelataError } from "./errors.js";
import { LocalBackend } from "./local.js";
import type { Reply, Request } from "./remote.js";

const backend = new LocalBackend();
const reply = (message: Reply) => postMessage(message);

onmessage = async ({ data: { method, args } }: MessageEvent<Request>) => {
  try {
    reply({ value: await Reflect.apply(backend[method], backend, args) });
  } catch (error) {
    const { code, message } = asRelataError(error);
    reply({ error: { code, message } });
  }
};

// No event tells a page that its worker has ended, but the worker's locks come free.
if (globalThis.navigator.locks) {
  const lock = `relata ${crypto.randomUUID()}`;
  navigator.locks.request(lock, () => new Promise(() => reply({ lock }))).catch(() => undefined);
}
