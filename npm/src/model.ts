import { Classifier } from "./classifier.js";
import { Files } from "./files.js";
import type { Loaded } from "./load.js";
import { Queue } from "./queue.js";
import type { Device, Info, Task } from "./types.js";
import { isObject, plain, plainArray, wrong } from "./values.js";

/** A loaded model, in whichever thread it runs. */
export class Model {
  /** Where it runs. */
  readonly device: Device;
  /** What it is, and what it was trained on. */
  readonly info: Info;
  /** Reads and writes the files that the command does. */
  readonly files: Files;
  readonly #queue: Queue;

  protected constructor({ backend, device, info }: Loaded) {
    this.device = device;
    this.info = info;
    this.#queue = new Queue(backend);
    this.files = new Files(this.#queue);
  }

  /**
   * Learns relations from examples, descriptions or both. With neither, it takes the model's built-in relations.
   * The examples of the previous call are not encoded again, so a correction is quick.
   */
  async learn(task: Task = {}): Promise<Classifier> {
    if (!isObject(task)) throw wrong("the task", "an object with examples or relations", task);
    const examples = plainArray("the examples", task.examples ?? []);
    const learned = await this.#queue.call("learn", examples, plain("the relations", task.relations ?? {}));
    return new Classifier(this.#queue, this.device, learned);
  }

  /** Frees the model and its classifiers. Calls that are under way, and all later ones, reject with `disposed`. */
  dispose(): void {
    this.#queue.close();
  }
}
