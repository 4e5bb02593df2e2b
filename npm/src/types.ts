/** Where the arithmetic runs. */
export type Device = "webgpu" | "cpu";

/** A file's bytes. */
export type Bytes = Uint8Array | ArrayBuffer;

/** A row's own id, or else its number from 1. */
export type Id = string | number;

/** Bytes so far, and in all. `total` is the same in every report of one load. */
export interface Progress {
  loaded: number;
  total: number;
}

export interface LoadOptions {
  /** `auto`, the default, takes WebGPU on a real GPU and else the CPU. `webgpu` accepts a software adapter. */
  device?: Device | "auto";
  /** A model file's URL or bytes, or in Node its path. The default is the model in the package. */
  model?: string | URL | Bytes;
  onProgress?: (progress: Progress) => void;
  /** Stops the load. It has no effect on a model that has loaded. */
  signal?: AbortSignal;
  /** Whether the package's files are kept in the browser's Cache Storage. The default is true. */
  cache?: boolean;
}

/** Offsets count UTF-16 units and exclude the end, so `text.slice(start, end)` is the mention. */
export interface Entity {
  start: number;
  end: number;
  type?: string;
}

/** A stretch of the text. */
export interface Span {
  text: string;
  start: number;
  end: number;
}

export interface Mention extends Span {
  type?: string;
}

/** Two mentions in a text, each by name or by offsets. With neither, the text marks them: `<h>…</h>`, `<t>…</t>`. */
export interface Pair {
  id?: Id;
  text: string;
  head?: string | (Entity & { text?: string });
  tail?: string | (Entity & { text?: string });
}

export interface Example extends Pair {
  /** `null` or `"none"` shows a pair that must get no relation. */
  relation: string | null;
}

/** A pair from a file, with its mentions found. */
export interface LocatedPair extends Pair {
  head: Span;
  tail: Span;
}

export interface LocatedExample extends LocatedPair {
  relation: string;
}

export interface Relation {
  description?: string | null;
  /** Whether head and tail may change places. */
  symmetric?: boolean;
}

/** Relations by name. A description may stand alone. */
export type Relations = Record<string, Relation | string>;

/** One of the two is enough. */
export interface Task {
  examples?: readonly Example[];
  relations?: Relations;
}

export interface ClassifyOptions {
  /** The share of pairs expected to have none of the relations. A higher one gives fewer and surer relations. */
  noneRate?: number;
  signal?: AbortSignal;
}

export interface ExtractOptions extends ClassifyOptions {
  /** Reads the text as Markdown. */
  markdown?: boolean;
  /** Takes these terms as the mentions, in place of those that the model finds. */
  terms?: readonly string[];
}

export interface Document {
  id?: Id;
  text: string;
  /** The mentions. Without them, the model finds its own. */
  entities?: readonly Entity[];
}

export interface Answer {
  id: Id;
  head: Span;
  tail: Span;
  /** `null` is none of the above. */
  relation: string | null;
  /** The probability that this answer is right. */
  confidence: number;
  /** Each relation's probability. What their sum lacks of 1 is the probability of none. */
  scores: Record<string, number>;
  /** The number, from 1, of the example most like this pair. `null` where there are no examples. */
  nearest: number | null;
}

/** Stands in the place of a row that could not be answered. */
export interface Failure {
  id: Id;
  error: { code: string; message: string };
}

export interface Triple {
  id: Id;
  head: Mention;
  tail: Mention;
  relation: string;
  confidence: number;
  sentence: Span;
}

/** One node for each name, and one edge for each fact. An edge's `head` and `tail` are indices of nodes. */
export interface Graph<Evidence = Triple> {
  nodes: { label: string; type: string | null }[];
  edges: { head: number; tail: number; relation: string; confidence: number; evidence: Evidence[] }[];
}

/** What a model is. */
export interface Info {
  method: string;
  /** The encoder's shape. */
  encoder: Record<string, unknown>;
  parameters: number;
  background_pairs: number;
  /** Each training run, the earliest first. */
  training: { base: string; steps: number; seed: number; data: string[] }[];
  /** The relations that are built in, if any. */
  relations: (Relation & { name: string })[];
}
