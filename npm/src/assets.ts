import digests from "./assets/digests.js";
import type { Device } from "./types.js";

/** A file of the package. */
export interface Asset {
  name: keyof typeof digests;
  url: string;
  size: number;
  sha256: string;
}

/** In a server bundle, webpack gives the path that a browser would ask for. Node then reads the installed file. */
function locate(name: Asset["name"], { href }: URL): string {
  const modules = globalThis.process?.getBuiltinModule?.("node:module");
  if (!modules || href.startsWith("file:")) return href;
  try {
    return modules.createRequire(`${globalThis.process.cwd()}/`).resolve(`relata/assets/${name}`);
  } catch {
    return href;
  }
}

function asset(name: Asset["name"], url: URL): Asset {
  return { name, url: locate(name, url), ...digests[name] };
}

// Bundlers find a file only by this literal form of `new URL`.

export function modelAsset(): Asset {
  return asset("relata.safetensors", new URL("./assets/relata.safetensors", import.meta.url));
}

export function moduleAsset(device: Device): Asset {
  return device === "webgpu"
    ? asset("relata-webgpu.wasm", new URL("./assets/relata-webgpu.wasm", import.meta.url))
    : asset("relata-cpu.wasm", new URL("./assets/relata-cpu.wasm", import.meta.url));
}
