import type { Backend, Learned } from "./backend.js";
import { asRelataError, RelataError } from "./errors.js";
import type { Queue } from "./queue.js";
import type { Answer, ClassifyOptions, Device, Document, ExtractOptions, Failure, Pair, Triple } from "./types.js";
import { checkArray, checkOptions, checkType, plain, wrong } from "./values.js";
import { nextTask } from "./waiting.js";

/** Rows that go into wasm at once. A signal is heard between parts, and a GPU needs large ones to stay busy. */
const PAIRS = { cpu: 16, webgpu: 256 };
const DOCUMENTS = { cpu: 4, webgpu: 64 };

/** Copies rows for wasm. One that cannot be copied leaves a blank to keep the numbering, and a failure by its index. */
function copyRows(rows: readonly (Pair | Document)[]) {
  const failures = new Map<number, Failure>();
  const copies = Array.from(rows, (row, index) => {
    try {
      return plain(`row ${index + 1}`, row);
    } catch (error) {
      const { code, message } = asRelataError(error);
      const id = typeof row?.id === "string" || typeof row?.id === "number" ? row.id : index + 1;
      failures.set(index, { id, error: { code, message } });
      return null;
    }
  });
  return { copies, failures };
}

/** Finds one task's relations. `Relata.learn` makes it. */
export class Classifier {
  /** The names of the relations that it chooses among. */
  readonly relations: readonly string[];
  /** Likely mistakes in the examples. */
  readonly warnings: readonly string[];
  readonly #queue: Queue;
  readonly #device: Device;
  #handle?: number;

  constructor(queue: Queue, device: Device, learned: Learned) {
    this.relations = learned.relations;
    this.warnings = learned.warnings;
    this.#queue = queue;
    this.#device = device;
    this.#handle = learned.handle;
  }

  /** One answer for each pair, in order. A pair that cannot be answered has a failure in its place. */
  async classify(pairs: readonly Pair[], options: ClassifyOptions = {}): Promise<(Answer | Failure)[]> {
    const handle = this.#live();
    checkArray("the pairs", pairs);
    checkOptions(options);
    const { noneRate, signal } = options;
    checkType('"noneRate"', noneRate, "number");
    return this.#inParts(pairs, PAIRS[this.#device], signal, (backend, part, first) =>
      backend.call("classify", handle, part, first, noneRate),
    );
  }

  /** Every relation found in a text. */
  extract(text: string | Document, options?: ExtractOptions): Promise<Triple[]>;
  /** Every relation found in each text, in order. A text that cannot be read has a failure in its triples' place. */
  extract(texts: readonly (string | Document)[], options?: ExtractOptions): Promise<(Triple | Failure)[]>;
  async extract(input: string | Document | readonly (string | Document)[], options: ExtractOptions = {}) {
    const handle = this.#live();
    checkOptions(options);
    const { noneRate, markdown = false, signal } = options;
    checkType('"noneRate"', noneRate, "number");
    checkType('"markdown"', markdown, "boolean");
    const terms = options.terms === undefined ? undefined : (plain('"terms"', options.terms) as string[]);
    if (terms !== undefined && !(Array.isArray(terms) && terms.every((term) => typeof term === "string"))) {
      throw wrong('"terms"', "an array of strings", terms);
    }

    const many = Array.isArray(input);
    const documents = Array.from(many ? input : [input], (text) => (typeof text === "string" ? { text } : text));
    const found = await this.#inParts(documents, DOCUMENTS[this.#device], signal, (backend, part, first) =>
      backend.call("extract", handle, part, first, markdown, terms, noneRate),
    );
    const [only] = found;
    if (!many && only && "error" in only) throw new RelataError(only.error.code, only.error.message);
    return found.flat();
  }

  /** A model file with these relations built in. It holds the examples' vectors, and not their text. */
  async save(): Promise<Uint8Array<ArrayBuffer>> {
    return this.#queue.call("save", this.#live());
  }

  /** Frees its memory, once the calls that were already made have been answered. */
  dispose(): void {
    // This fails only if the model has ended, and then the memory is free already.
    if (this.#handle !== undefined) this.#queue.call("free", this.#handle).catch(() => undefined);
    this.#handle = undefined;
  }

  #live(): number {
    if (this.#handle === undefined) throw new RelataError("disposed", "this classifier has been disposed");
    return this.#handle;
  }

  #inParts<T>(
    rows: readonly (Pair | Document)[],
    size: number,
    signal: AbortSignal | undefined,
    answer: (backend: Backend, part: unknown[], first: number) => Promise<T[]>,
  ): Promise<(T | Failure)[]> {
    const { copies, failures } = copyRows(rows);
    return this.#queue.run(async (backend) => {
      const results: T[] = [];
      // Even no rows make one call, so that a wrong option or an ended model is reported alike.
      do {
        if (results.length > 0) await nextTask();
        signal?.throwIfAborted();
        const done = results.length;
        results.push(...(await answer(backend, copies.slice(done, done + size), done + 1)));
      } while (results.length < copies.length);
      return results.map((result, index) => failures.get(index) ?? result);
    }, signal);
  }
}
