export interface Stretch {
  start: number;
  end: number;
}

/** Cuts a text wherever a mark starts or ends. Each piece lists the marks over it, since mentions may nest. */
export function segments<T extends Stretch>(text: string, marks: T[]): { text: string; marks: T[] }[] {
  const cuts = [...new Set([0, text.length, ...marks.flatMap(({ start, end }) => [start, end])])].sort((a, b) => a - b);
  const waiting = marks.toSorted((a, b) => b.start - a.start);
  let over: T[] = [];
  return cuts.slice(0, -1).map((start, index) => {
    while (waiting.at(-1)?.start === start) over = [...over, waiting.pop() as T];
    over = over.filter(({ end }) => end > start);
    return { text: text.slice(start, cuts[index + 1]), marks: over };
  });
}
