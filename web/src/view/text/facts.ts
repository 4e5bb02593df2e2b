// The graph's edges, as the text view names and selects them.

import type { Graph, Triple } from "relata/worker";
import { shifted, type Pair } from "../../state/shapes";

export interface Edge {
  /** The same for one fact from one reading to the next. */
  key: string;
  head: string;
  relation: string;
  tail: string;
  confidence: number;
  evidence: Triple[];
}

export function edgesOf({ nodes, edges }: Graph): Edge[] {
  return edges.map(({ relation, confidence, evidence, ...ends }) => {
    const [head, tail] = [nodes[ends.head]?.label ?? "", nodes[ends.tail]?.label ?? ""];
    return { key: JSON.stringify([head, relation, tail]), head, relation, tail, confidence, evidence };
  });
}

/** A triple as a pair within its own sentence. */
export function pairOf({ sentence, head, tail }: Triple): Pair {
  const inSentence = ({ text, start, end }: Pair["head"]) => shifted({ text, start, end }, -sentence.start);
  return { text: sentence.text, head: inSentence(head), tail: inSentence(tail) };
}
