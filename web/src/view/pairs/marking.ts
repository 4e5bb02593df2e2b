// Turns a selection into a mention, and keeps mentions in place while their sentence is edited.

import { shifted, type Draft, type Span } from "../../state/shapes";

export type Role = "head" | "tail";

// Scripts that are written without spaces are left as they were selected.
const IN_WORD = /^[\p{Script=Latin}\p{Script=Greek}\p{Script=Cyrillic}\p{Nd}\p{M}]{2}$/u;

/** The selection without the space round it, and widened to whole words. */
export function mentionAt(text: string, from: number, to: number): Span | undefined {
  const selected = text.slice(from, to);
  if (!selected.trim()) return undefined;
  let start = to - selected.trimStart().length;
  let end = from + selected.trimEnd().length;
  const insideWord = (at: number) => at > 0 && IN_WORD.test(text.slice(at - 1, at + 1));
  while (insideWord(start)) start--;
  while (insideWord(end)) end++;
  return { text: text.slice(start, end), start, end };
}

export function isSame(a: Span | undefined, b: Span): boolean {
  return a?.start === b.start && a.end === b.end;
}

/** One mention cannot be both, so it leaves the role that it had. */
export function withMention(draft: Draft, role: Role, span: Span): Draft {
  const other = role === "head" ? "tail" : "head";
  return { ...draft, [role]: span, [other]: isSame(draft[other], span) ? undefined : draft[other] };
}

/** A mention before the edit stays, one after it moves, and one that was itself edited is dropped. */
export function withText(draft: Draft, text: string): Draft {
  const follow = (span: Span | undefined) => {
    if (!span || text.startsWith(draft.text.slice(0, span.end))) return span;
    return text.endsWith(draft.text.slice(span.start)) ? shifted(span, text.length - draft.text.length) : undefined;
  };
  return { text, head: follow(draft.head), tail: follow(draft.tail) };
}
