import type { RelataError } from "./errors.js";
import type { Answer, Device, Failure, Graph, Info, LocatedExample, LocatedPair, Relation, Triple } from "./types.js";

/** The functions of crates/relata-wasm/src/files.rs. */
export interface FileOperations {
  readExamples(bytes: Uint8Array): LocatedExample[];
  readPairs(bytes: Uint8Array): (LocatedPair | Failure)[];
  readRelations(bytes: Uint8Array): Record<string, Relation>;
  readText(bytes: Uint8Array): string;
  writeExamples(examples: unknown[]): string;
  graph(triples: unknown[], relations: unknown): Graph<unknown>;
  writeGraph(triples: unknown[], relations: unknown, format: string): Uint8Array<ArrayBuffer>;
}

export interface Learned {
  /** Names the classifier in later operations. */
  handle: number;
  relations: string[];
  warnings: string[];
}

/** What a started backend does. Every argument and result can be posted to a worker. */
export interface Operations extends FileOperations {
  info(): Info;
  learn(examples: unknown[], relations: unknown): Promise<Learned>;
  classify(handle: number, pairs: unknown[], first: number, noneRate?: number): Promise<(Answer | Failure)[]>;
  extract(
    handle: number,
    documents: unknown[],
    first: number,
    markdown: boolean,
    terms?: string[],
    noneRate?: number,
  ): Promise<(Triple[] | Failure)[]>;
  save(handle: number): Uint8Array<ArrayBuffer>;
  free(handle: number): void;
}

export type Operation = keyof Operations;
export type Result<Name extends Operation> = Promise<Awaited<ReturnType<Operations[Name]>>>;

/** One model in one wasm instance, in this thread or in a worker. It takes one call at a time. */
export interface Backend {
  start(device: Device, module: Uint8Array, model: Uint8Array): Promise<void>;
  call<Name extends Operation>(name: Name, ...args: Parameters<Operations[Name]>): Result<Name>;
  /** Frees everything. The call under way and all later ones reject with `reason`. */
  close(reason: RelataError): void;
}
