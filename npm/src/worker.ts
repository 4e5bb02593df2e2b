import { load } from "./load.js";
import { Model } from "./model.js";
import { RemoteBackend } from "./remote.js";
import type { LoadOptions } from "./types.js";

export type { Classifier } from "./classifier.js";
export { RelataError } from "./errors.js";
export type { Files } from "./files.js";
export type * from "./types.js";

/** A model that runs in a Web Worker, so that the page stays responsive. */
export class Relata extends Model {
  /** Loads the model in the package, or the one in `options.model`. */
  static async load(options: LoadOptions = {}): Promise<Relata> {
    return new Relata(await load(() => new RemoteBackend(), options));
  }
}
