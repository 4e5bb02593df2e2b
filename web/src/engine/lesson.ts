// A task as the model has learned it, with the answers that it has given so far.

import type { Answer, Classifier, Failure, Relata, Triple } from "relata/worker";
import { pairKey, relationMap, shifted } from "../state/shapes";
import type { Example, Pair, Relation, Strictness, Text } from "../state/shapes";
import { parts } from "./parts";

/** The share of pairs expected to be unrelated. The balanced ones are the package's defaults. */
const NONE_RATES = {
  lenient: { pairs: 0.03, text: 0.85 },
  balanced: { pairs: undefined, text: undefined },
  strict: { pairs: 0.7, text: 0.998 },
};

const BATCH = 20;

export interface Plan {
  relata: Relata;
  builtIn: boolean;
  relations: Relation[];
  examples: Example[];
  strictness: Strictness;
}

export type Outcome = { answer: Answer; nearest?: Example } | Pick<Failure, "error">;

export class Lesson {
  /** By `pairKey`. */
  readonly outcomes = new Map<string, Outcome>();
  readonly #read = new WeakMap<Text, { end: number; triples: Triple[] }>();

  private constructor(
    readonly plan: Plan,
    readonly classifier: Classifier,
  ) {}

  static async learn(plan: Plan): Promise<Lesson> {
    const { relata, builtIn, examples, relations } = plan;
    return new Lesson(
      plan,
      await (builtIn ? relata.learn() : relata.learn({ examples, relations: relationMap(relations) })),
    );
  }

  follows(plan: Plan): boolean {
    return (Object.keys(plan) as (keyof Plan)[]).every((key) => plan[key] === this.plan[key]);
  }

  triples(text: Text): Triple[] {
    return this.#read.get(text)?.triples ?? [];
  }

  /** Answers the pairs that have no answer yet, and yields the share done after each batch. */
  async *classify(pairs: Pair[]): AsyncGenerator<number> {
    const { examples, strictness } = this.plan;
    const open = pairs.filter((pair) => !this.outcomes.has(pairKey(pair)));
    for (let start = 0; start < open.length; start += BATCH) {
      const batch = open.slice(start, start + BATCH).map(({ text, head, tail }) => ({ text, head, tail }));
      const rows = await this.classifier.classify(batch, { noneRate: NONE_RATES[strictness].pairs });
      rows.forEach((row, index) => {
        // The row's number counts within the batch, and would mislead.
        const outcome =
          "error" in row
            ? { error: { ...row.error, message: row.error.message.replace(/^row \d+: /, "") } }
            : { answer: row, nearest: examples[(row.nearest ?? 0) - 1] };
        this.outcomes.set(pairKey(batch[index] as Pair), outcome);
      });
      yield (start + batch.length) / open.length;
    }
  }

  /** Reads on from where it last stopped in each text, and yields the share done after each part. */
  async *extract(texts: Text[]): AsyncGenerator<number> {
    const noneRate = NONE_RATES[this.plan.strictness].text;
    const open = texts.flatMap((source) => {
      const end = this.#read.get(source)?.end ?? 0;
      return parts(source).flatMap((part) => (part.start >= end ? [{ source, ...part }] : []));
    });
    for (const [index, { source, start, text }] of open.entries()) {
      const found = await this.classifier.extract({ id: source.name, text }, { markdown: source.markdown, noneRate });
      const placed = found.map((triple) => ({
        ...triple,
        head: shifted(triple.head, start),
        tail: shifted(triple.tail, start),
        sentence: shifted(triple.sentence, start),
      }));
      this.#read.set(source, { end: start + text.length, triples: [...this.triples(source), ...placed] });
      yield (index + 1) / open.length;
    }
  }
}
