import type { Queue } from "./queue.js";
import type {
  Answer,
  Bytes,
  Example,
  Failure,
  Graph,
  LocatedExample,
  LocatedPair,
  Relation,
  Relations,
  Triple,
} from "./types.js";
import { plain, plainArray, toBytes, wrong } from "./values.js";

/** The command's own readers and writers. Offsets count code points in a file, and UTF-16 units here. */
export class Files {
  readonly #queue: Queue;

  constructor(queue: Queue) {
    this.#queue = queue;
  }

  /** The examples in a file of any form that the command reads. */
  async readExamples(bytes: Bytes): Promise<LocatedExample[]> {
    return this.#queue.call("readExamples", toBytes("the file", bytes));
  }

  /** The pairs in such a file. A row that cannot be read has a failure in its place. */
  async readPairs(bytes: Bytes): Promise<(LocatedPair | Failure)[]> {
    return this.#queue.call("readPairs", toBytes("the file", bytes));
  }

  /** A relations file, as `learn` takes it. */
  async readRelations(bytes: Bytes): Promise<Record<string, Relation>> {
    return this.#queue.call("readRelations", toBytes("the file", bytes));
  }

  /** A text or Markdown file's text, whatever its encoding. */
  async readText(bytes: Bytes): Promise<string> {
    return this.#queue.call("readText", toBytes("the file", bytes));
  }

  /** Examples as the JSON Lines that the command reads. */
  async writeExamples(examples: readonly Example[]): Promise<string> {
    return this.#queue.call("writeExamples", plainArray("the examples", examples));
  }

  /** Merges repeats of a fact. `relations` says which are symmetric. */
  async graph<Row extends Triple | Answer>(triples: readonly Row[], relations: Relations = {}): Promise<Graph<Row>> {
    const graph = this.#queue.call("graph", plainArray("the triples", triples), plain("the relations", relations));
    return graph as Promise<Graph<Row>>;
  }

  /** The same graph as a file. */
  async writeGraph(
    triples: readonly (Triple | Answer)[],
    format: "graphml" | "turtle",
    relations: Relations = {},
  ): Promise<Uint8Array<ArrayBuffer>> {
    if (typeof format !== "string") throw wrong("the format", "graphml or turtle", format);
    return this.#queue.call("writeGraph", plainArray("the triples", triples), plain("the relations", relations), format);
  }
}
