// What the page keeps. These are schemas, because what comes back from storage may be damaged.

import * as v from "valibot";

export const NONE = "none";

const Span = v.object({ text: v.string(), start: v.number(), end: v.number() });
export type Span = v.InferOutput<typeof Span>;

/** An imported pair also carries its id and any other columns. */
export const Pair = v.object({ text: v.string(), head: Span, tail: Span });
export type Pair = v.InferOutput<typeof Pair>;

export const Example = v.object({ ...Pair.entries, relation: v.string() });
export type Example = v.InferOutput<typeof Example>;

export const Relation = v.object({ name: v.string(), description: v.string(), symmetric: v.boolean() });
export type Relation = v.InferOutput<typeof Relation>;
export type RelationMap = Record<string, { description?: string | null; symmetric?: boolean }>;

export const Text = v.object({ id: v.string(), name: v.string(), text: v.string(), markdown: v.boolean() });
export type Text = v.InferOutput<typeof Text>;

/** A pair that is still being marked. */
export const Draft = v.object({ text: v.string(), head: v.optional(Span), tail: v.optional(Span) });
export type Draft = v.InferOutput<typeof Draft>;

/** A relation's open form. `of` is the name that it had, and is empty for a new one. */
export const Form = v.object({ of: v.string(), relation: Relation });
export type Form = v.InferOutput<typeof Form>;

export const Strictness = v.picklist(["lenient", "balanced", "strict"]);
export type Strictness = v.InferOutput<typeof Strictness>;

/** A task of the user's own. One that came from a model file runs on that model. */
export const Entry = v.object({
  id: v.string(),
  name: v.string(),
  model: v.optional(v.object({ file: v.string(), builtIn: v.boolean() })),
});
export type Entry = v.InferOutput<typeof Entry>;

export function pairKey({ text, head, tail }: Pair): string {
  return `${head.start} ${head.end} ${tail.start} ${tail.end} ${text}`;
}

export function swapped<T extends Draft>(pair: T): T {
  return { ...pair, head: pair.tail, tail: pair.head };
}

export function shifted<T extends Span>(span: T, by: number): T {
  return { ...span, start: span.start + by, end: span.end + by };
}

export function relationList(map: RelationMap): Relation[] {
  return Object.entries(map).map(([name, { description, symmetric }]) => ({
    name,
    description: description ?? "",
    symmetric: symmetric ?? false,
  }));
}

export function relationMap(relations: Relation[]) {
  return Object.fromEntries(
    relations.map(({ name, description, symmetric }) => [name, { ...(description ? { description } : {}), symmetric }]),
  );
}

/** `crypto.randomUUID` would fail on a page served over plain HTTP. */
export function newId(): string {
  return crypto.getRandomValues(new BigUint64Array(1)).join();
}
