import cpu from "./assets/cpu.js";
import webgpu from "./assets/webgpu.js";
import type { Backend, Operation, Operations, Result } from "./backend.js";
import { asRelataError, type RelataError } from "./errors.js";
import { type Bindings, type Engine, instantiate, type WasmClassifier } from "./instance.js";
import type { Device } from "./types.js";
import { until } from "./waiting.js";

function operations(bindings: Bindings, engine: Engine): Operations {
  const classifiers = new Map<number, WasmClassifier>();
  let handles = 0;
  const classifier = (handle: number) => classifiers.get(handle) as WasmClassifier;
  return {
    ...bindings,
    info: () => engine.info(),
    async learn(examples, relations) {
      const learned = await engine.learn(examples, relations);
      classifiers.set(++handles, learned);
      return { handle: handles, relations: learned.relations(), warnings: learned.warnings() };
    },
    classify: (handle, ...args) => classifier(handle).classify(...args),
    extract: (handle, ...args) => classifier(handle).extract(...args),
    save: (handle) => classifier(handle).save(),
    free(handle) {
      classifier(handle).free();
      classifiers.delete(handle);
    },
  };
}

/** Runs a model in this thread. */
export class LocalBackend implements Backend {
  readonly #life = new AbortController();
  #operations?: Operations;

  constructor() {
    // This is the one hold on the instance and its memory.
    this.#life.signal.addEventListener("abort", () => (this.#operations = undefined));
  }

  start(device: Device, module: Uint8Array, model: Uint8Array): Promise<void> {
    return this.#run(async () => {
      const bindings = await instantiate({ cpu, webgpu }[device], module, this.#life);
      this.#operations = operations(bindings, await bindings.Engine.load(model, device === "webgpu"));
    });
  }

  call<Name extends Operation>(name: Name, ...args: Parameters<Operations[Name]>): Result<Name> {
    return this.#run(async () => Reflect.apply((this.#operations as Operations)[name], undefined, args));
  }

  close(reason: RelataError): void {
    this.#life.abort(reason);
  }

  async #run<T>(work: () => Promise<T>): Promise<T> {
    this.#life.signal.throwIfAborted();
    return until(work(), this.#life.signal).catch((error) => Promise.reject(asRelataError(error)));
  }
}
