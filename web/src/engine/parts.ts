import type { Text } from "../state/shapes";

const PART = 1500;

/**
 * Cuts a text between paragraphs, so that a long one shows its progress and can be stopped.
 * Where there are no blank lines, it cuts after a line that ends with a full stop.
 */
export function parts({ text, markdown }: Text): { start: number; text: string }[] {
  const found = [];
  let start = 0;
  let fence: string | undefined;
  for (const { 0: line, index } of text.matchAll(/[^\n]*\n/g)) {
    const end = index + line.length;
    const mark = markdown ? /^\s*(`{3,}|~{3,})/.exec(line)?.[1] : undefined;
    if (!fence) fence = mark;
    else if (mark?.startsWith(fence)) fence = undefined;
    const endsParagraph = end - start > PART && !line.trim();
    const endsSentence = end - start > 4 * PART && /[.!?]$/.test(line.trimEnd());
    // In Markdown, an indented line would become a code block if it were cut from its list.
    const listGoesOn = markdown && /\s/.test(text.charAt(end));
    if (!fence && !listGoesOn && (endsParagraph || endsSentence)) {
      found.push({ start, text: text.slice(start, end) });
      start = end;
    }
  }
  return start < text.length ? [...found, { start, text: text.slice(start) }] : found;
}
