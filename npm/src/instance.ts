// One wasm instance, watched for the faults that would otherwise leave a call waiting for ever.

import type { FileOperations } from "./backend.js";
import { messageOf, RelataError } from "./errors.js";
import type { Answer, Failure, Info, Triple } from "./types.js";

/** The classes of crates/relata-wasm/src/lib.rs. */
export interface Engine {
  info(): Info;
  learn(examples: unknown[], relations: unknown): Promise<WasmClassifier>;
}

export interface WasmClassifier {
  relations(): string[];
  warnings(): string[];
  classify(pairs: unknown[], first: number, noneRate?: number): Promise<(Answer | Failure)[]>;
  extract(
    documents: unknown[],
    first: number,
    markdown: boolean,
    terms?: string[],
    noneRate?: number,
  ): Promise<(Triple[] | Failure)[]>;
  save(): Uint8Array<ArrayBuffer>;
  free(): void;
}

export interface Bindings extends FileOperations {
  Engine: { load(model: Uint8Array, webgpu: boolean): Promise<Engine> };
}

type Instantiate = (module: BufferSource, imports: WebAssembly.Imports) => Promise<{ instance: WebAssembly.Instance }>;

/** wasm-bindgen's glue for one instance, which it makes with `instantiate`. */
export type Glue = (instantiate: Instantiate) => Bindings & ((options: { module_or_path: Uint8Array }) => Promise<void>);

/**
 * A panic, or a lack of memory, throws out of wasm. In an async call it does so from a callback, where it would
 * end a Node process and never settle the call. So each export catches it, and the instance runs no more.
 */
function catchTraps(exports: WebAssembly.Exports, life: AbortController): WebAssembly.Exports {
  let depth = 0;
  const guard = (run: (...args: unknown[]) => unknown) => {
    return (...args: unknown[]) => {
      depth += 1;
      try {
        life.signal.throwIfAborted();
        return run(...args);
      } catch (cause) {
        const message = `relata ran out of memory or met a bug (${messageOf(cause)}): load the model again`;
        if (!life.signal.aborted) life.abort(new RelataError("crashed", message, { cause }));
        if (depth > 1) throw cause;
        // The glue takes results apart by index.
        return [];
      } finally {
        depth -= 1;
      }
    };
  };
  const entries = Object.entries(exports);
  return Object.fromEntries(entries.map(([name, it]) => [name, typeof it === "function" ? guard(it as never) : it]));
}

function watchDevice(device: GPUDevice, life: AbortController): void {
  const fail = (why: string) => life.abort(new RelataError("device_lost", `${why}: load the model again`));
  device.lost.then(({ message, reason }) => fail(`the GPU was lost (${message || reason})`));
  // After such an error WebGPU skips the work, and the results would be zeros.
  device.addEventListener("uncapturederror", ({ error }) => fail(`the GPU failed (${error.message})`));
  if (life.signal.aborted) device.destroy();
  life.signal.addEventListener("abort", () => device.destroy());
}

/** Burn asks for the GPU itself and does not hand it out, so it is picked up on its way in. */
function watchDevices(imports: WebAssembly.Imports, life: AbortController): void {
  for (const functions of Object.values(imports)) {
    for (const name of Object.keys(functions).filter((name) => name.startsWith("__wbg_requestDevice_"))) {
      const request = functions[name] as (...args: unknown[]) => Promise<GPUDevice>;
      functions[name] = async (...args: unknown[]) => {
        const device = await request(...args);
        watchDevice(device, life);
        return device;
      };
    }
  }
}

/** Starts an instance. A fault aborts `life`, and aborting `life` stops the instance and frees its GPU. */
export async function instantiate(glue: Glue, module: Uint8Array, life: AbortController): Promise<Bindings> {
  const bindings = glue(async (bytes, imports) => {
    watchDevices(imports, life);
    const { instance } = await WebAssembly.instantiate(bytes, imports);
    return { instance: { exports: catchTraps(instance.exports, life) } };
  });
  await bindings({ module_or_path: module }).catch((cause) => {
    const needs = "WebAssembly with SIMD, and 'wasm-unsafe-eval' in any content security policy";
    throw new RelataError("device_unavailable", `relata needs ${needs}: ${messageOf(cause)}`, { cause });
  });
  return bindings;
}
