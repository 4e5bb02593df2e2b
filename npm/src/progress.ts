import type { Progress } from "./types.js";

type Part = "module" | "model";

/** Adds the two downloads into one count that never falls, out of a total that never changes. */
export class Meter {
  readonly #sizes: Record<Part, number>;
  readonly #counts = { module: 0, model: 0 };
  readonly #onProgress: (progress: Progress) => void;

  constructor(sizes: Record<Part, number>, onProgress: (progress: Progress) => void) {
    this.#sizes = sizes;
    this.#onProgress = onProgress;
    this.#report();
  }

  /** Runs a download, and counts it as whole when it ends, even if its size was a guess. */
  async track<T>(part: Part, read: (onBytes: (count: number) => void) => Promise<T>): Promise<T> {
    const result = await read((count) => this.#advance(part, count));
    this.#advance(part, Infinity);
    return result;
  }

  #advance(part: Part, count: number): void {
    const reached = Math.min(count, this.#sizes[part]);
    if (reached <= this.#counts[part]) return;
    this.#counts[part] = reached;
    this.#report();
  }

  #report(): void {
    const sum = ({ module, model }: Record<Part, number>) => module + model;
    this.#onProgress({ loaded: sum(this.#counts), total: sum(this.#sizes) });
  }
}
