import { computed, useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { teach } from "../../state/actions";
import { NONE, pairKey, type Pair } from "../../state/shapes";
import { task, teachable } from "../../state/tasks";
import { tint } from "./Fact";

const FEW = 6;
const labels = computed(
  () => new Map(task.value.examples.value.map((example) => [pairKey(example), example.relation])),
);

interface Props {
  pair: Pair;
  prompt: string;
  /** The relations to offer first, where there are too many to show. */
  likeliest?: string[];
  onTaught?: () => void;
  children?: ComponentChildren;
}

/** One button for each relation and one for none. A click makes the pair an example of it. */
export function Teach({ pair, prompt, likeliest = [], onTaught, children }: Props) {
  const all = useSignal(false);
  if (!teachable.value) return null;
  const taught = labels.value.get(pairKey(pair));
  const names = task.value.relations.value.map(({ name }) => name);
  const first = new Set([...new Set([...likeliest, ...names])].slice(0, FEW));
  const offered = names.filter((name) => all.value || first.has(name) || name === taught);
  const choose = (name: string) => {
    if (name !== taught) teach(pair, name);
    onTaught?.();
  };
  return (
    <div class="teach" role="group" aria-label={`Make ${pair.head.text} to ${pair.tail.text} an example of`}>
      <span class="muted">{prompt}</span>
      {[...offered, NONE].map((name) => (
        <button
          key={name}
          type="button"
          class="chip tinted"
          style={tint(name)}
          aria-pressed={name === taught}
          onClick={() => choose(name)}
        >
          {name}
        </button>
      ))}
      {offered.length < names.length && (
        <button type="button" class="link" onClick={() => (all.value = true)}>
          {names.length - offered.length} more
        </button>
      )}
      {children}
    </div>
  );
}
