import type { Backend, Operation, Operations, Result } from "./backend.js";
import { RelataError } from "./errors.js";
import { until } from "./waiting.js";

/** Gives the calls on one model their turns, in the order in which they were made. */
export class Queue {
  readonly #backend: Backend;
  #last: Promise<unknown> = Promise.resolve();

  constructor(backend: Backend) {
    this.#backend = backend;
  }

  /** An abort rejects at once, but the next job still waits until this one has let go of the backend. */
  run<T>(job: (backend: Backend) => Promise<T>, signal?: AbortSignal): Promise<T> {
    const result = this.#last.then(() => job(this.#backend));
    const forget = () => undefined;
    this.#last = result.then(forget, forget);
    return until(result, signal);
  }

  call<Name extends Operation>(name: Name, ...args: Parameters<Operations[Name]>): Result<Name> {
    return this.run((backend) => backend.call(name, ...args));
  }

  close(): void {
    this.#backend.close(new RelataError("disposed", "this model has been disposed: load it again"));
  }
}
