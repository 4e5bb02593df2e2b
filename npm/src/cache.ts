// The package's own files: checked against their built-in digests, and only then kept in Cache Storage.

import type { Asset } from "./assets.js";
import { open } from "./download.js";
import { RelataError } from "./errors.js";

/** Cache Storage may be missing, forbidden or full. The load then goes on without it. */
async function attempt<T>(use: () => Promise<T>): Promise<T | undefined> {
  try {
    return await use();
  } catch {
    return undefined;
  }
}

/** Bundlers rename a file when it changes, so the key is made from its own name: a new version replaces the old. */
function key({ name, sha256 }: Asset): string {
  return `/relata/${name}?sha256=${sha256}`;
}

async function flaw(asset: Asset, bytes: Uint8Array<ArrayBuffer>): Promise<string | undefined> {
  if (bytes.length > asset.size) return `it has more than the expected ${asset.size} bytes`;
  if (bytes.length < asset.size) return `it has ${bytes.length} bytes, and should have ${asset.size}`;
  // A page on plain HTTP has no digests, but no Cache Storage either, and a model file has a checksum of its own.
  if (!globalThis.crypto?.subtle) return undefined;
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  const sha256 = Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return sha256 === asset.sha256 ? undefined : `its SHA-256 is ${sha256}, and should be ${asset.sha256}`;
}

async function recall(cache: Cache, asset: Asset): Promise<Uint8Array | undefined> {
  const response = await cache.match(key(asset));
  const bytes = response && new Uint8Array(await response.arrayBuffer());
  return bytes && !(await flaw(asset, bytes)) ? bytes : undefined;
}

async function keep(cache: Cache, asset: Asset, bytes: Uint8Array<ArrayBuffer>): Promise<void> {
  await cache.delete(key(asset), { ignoreSearch: true });
  await cache.put(key(asset), new Response(bytes));
}

/** A file of the package, verified. */
export async function readAsset(
  asset: Asset,
  options: { cache: boolean; signal: AbortSignal },
  onBytes: (count: number) => void,
): Promise<Uint8Array> {
  const cache = options.cache ? await attempt(() => caches.open("relata")) : undefined;
  const kept = cache && (await attempt(() => recall(cache, asset)));
  if (kept) return kept;

  // The HTTP cache would hold a second copy, and would serve a wrong answer again.
  const download = await open(asset.url, { signal: options.signal, cache: cache ? "no-store" : "no-cache" });
  const bytes = await download.read(asset.size, onBytes);
  const problem = await flaw(asset, bytes);
  if (problem) {
    const code = asset.name === "relata.safetensors" ? "bad_model" : "download_failed";
    throw new RelataError(code, `${asset.url} is not this package's ${asset.name}: ${problem}`);
  }
  if (cache) await attempt(() => keep(cache, asset, bytes));
  return bytes;
}
