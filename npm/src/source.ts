import { modelAsset } from "./assets.js";
import { readAsset } from "./cache.js";
import { open } from "./download.js";
import { RelataError } from "./errors.js";
import type { LoadOptions } from "./types.js";
import { toBytes } from "./values.js";

/** A wasm instance has 4 GiB at most, and needs room for the weights beside the file. */
const MOST_BYTES = 2 ** 30;

/** Where a model's bytes come from. */
export interface Source {
  /** What errors call it. Bytes have no name. */
  url?: string;
  /** The bytes to download, or a guess at them. */
  size: number;
  read(onBytes: (count: number) => void): Promise<Uint8Array>;
}

function withinLimit(name: string, bytes: Uint8Array): Uint8Array {
  if (bytes.length <= MOST_BYTES) return bytes;
  throw new RelataError("limit_exceeded", `${name} is over the limit of ${MOST_BYTES} bytes`);
}

export async function openModel(
  model: LoadOptions["model"],
  options: { cache: boolean; signal: AbortSignal },
): Promise<Source> {
  const bundled = modelAsset();
  if (model === undefined) {
    return { url: bundled.url, size: bundled.size, read: (onBytes) => readAsset(bundled, options, onBytes) };
  }
  if (typeof model !== "string" && !(model instanceof URL)) {
    const bytes = withinLimit("the model", toBytes('"model"', model, "a URL, a Uint8Array or an ArrayBuffer"));
    return { size: 0, read: async () => bytes };
  }
  // This file can change under its name, so it is left to the HTTP cache, which must ask the server each time.
  const url = String(model);
  const download = await open(url, { signal: options.signal, cache: options.cache ? "no-cache" : "no-store" });
  const read: Source["read"] = async (onBytes) => withinLimit(url, await download.read(MOST_BYTES, onBytes));
  return { url, size: download.size ?? bundled.size, read };
}
