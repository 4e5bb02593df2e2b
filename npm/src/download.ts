import { messageOf, RelataError } from "./errors.js";

/** A file that is ready to be read. */
export interface Download {
  /** Its length, where that is known beforehand. */
  size?: number;
  /** Reads all of it, or stops soon after `most` bytes. `onBytes` gets the number so far. */
  read(most: number, onBytes: (count: number) => void): Promise<Uint8Array<ArrayBuffer>>;
}

function failed(url: string, cause: unknown): RelataError {
  return new RelataError("download_failed", `${url} could not be loaded: ${messageOf(cause)}`, { cause });
}

async function readBody(url: string, response: Response, most: number, onBytes: (count: number) => void) {
  const reader = response.body?.getReader();
  const chunks = [];
  let count = 0;
  while (reader && count <= most) {
    const { value } = await reader.read().catch((cause) => Promise.reject(failed(url, cause)));
    if (!value) break;
    chunks.push({ offset: count, value });
    onBytes((count += value.length));
  }
  const bytes = new Uint8Array(count);
  for (const { offset, value } of chunks) bytes.set(value, offset);
  return bytes;
}

async function openUrl(url: string, init: RequestInit): Promise<Download> {
  const response = await fetch(url, init);
  if (!response.ok) throw new Error(`the server answered ${response.status} ${response.statusText}`.trim());
  // A compressed response's length is not the file's.
  const length = response.headers.has("content-encoding") ? 0 : Number(response.headers.get("content-length"));
  return { size: length || undefined, read: (most, onBytes) => readBody(url, response, most, onBytes) };
}

/** Opens a URL, or in Node also a `file:` URL or a path. */
export async function open(url: string, init: RequestInit & { signal: AbortSignal }): Promise<Download> {
  // An import of `node:fs` would have to be configured away in every browser bundle.
  const fs = globalThis.process?.getBuiltinModule?.("node:fs/promises");
  try {
    if (!fs || /^(https?|blob|data):/i.test(url)) return await openUrl(url, init);
    const bytes = await fs.readFile(url.startsWith("file:") ? new URL(url) : url, { signal: init.signal });
    return { size: bytes.length, read: async () => bytes };
  } catch (cause) {
    throw failed(url, cause);
  }
}
