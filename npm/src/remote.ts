import type { Backend, Operation, Operations, Result } from "./backend.js";
import { messageOf, RelataError } from "./errors.js";
import type { Device, Failure } from "./types.js";
import { until } from "./waiting.js";

export interface Request {
  method: "start" | "call";
  args: unknown[];
}

type Outcome = { value: unknown } | Pick<Failure, "error">;

/** The outcome of the request under way, or the name of a lock that the worker holds for as long as it lives. */
export type Reply = Outcome | { lock: string };

function spawn(): Worker {
  try {
    return new Worker(new URL("./thread.js", import.meta.url), { type: "module" });
  } catch (cause) {
    const message = `no Web Worker can start here (${messageOf(cause)}): import "relata" in place of "relata/worker"`;
    throw new RelataError("worker_failed", message, { cause });
  }
}

/** Runs a model in a worker of its own. */
export class RemoteBackend implements Backend {
  readonly #life = new AbortController();
  readonly #worker = spawn();
  #settle?: (outcome: Outcome) => void;

  constructor() {
    const fail = (why: string) => this.close(new RelataError("worker_failed", `relata's worker ${why}`));
    this.#worker.onerror = ({ message }) => fail(message ? `failed: ${message}` : "script could not be loaded");
    this.#worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if (!("lock" in data)) return this.#settle?.(data);
      const ended = () => fail("has ended: load the model again");
      navigator.locks.request(data.lock, { signal: this.#life.signal }, ended).catch(() => undefined);
    };
    this.#worker.addEventListener("messageerror", () => fail("sent a reply that could not be read"));
  }

  async start(...args: [Device, Uint8Array, Uint8Array]): Promise<void> {
    await this.#send({ method: "start", args });
  }

  call<Name extends Operation>(name: Name, ...args: Parameters<Operations[Name]>): Result<Name> {
    return this.#send({ method: "call", args: [name, ...args] }) as Result<Name>;
  }

  close(reason: RelataError): void {
    this.#life.abort(reason);
    this.#worker.terminate();
  }

  async #send(request: Request): Promise<unknown> {
    const replied = new Promise<Outcome>((resolve) => (this.#settle = resolve));
    this.#worker.postMessage(request);
    const outcome = await until(replied, this.#life.signal);
    if ("error" in outcome) throw new RelataError(outcome.error.code, outcome.error.message);
    return outcome.value;
  }
}
