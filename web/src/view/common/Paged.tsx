import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";

interface Props<T> {
  items: T[];
  size?: number;
  children: (shown: T[]) => ComponentChildren;
}

/** Shows the first items of a long list, and more on request. */
export function Paged<T>({ items, size = 20, children }: Props<T>) {
  const shown = useSignal(size);
  const left = items.length - shown.value;
  return (
    <>
      {children(items.slice(0, shown.value))}
      {left > 0 && (
        <button class="more" onClick={() => (shown.value += size)}>
          Show more ({left.toLocaleString("en")} left)
        </button>
      )}
    </>
  );
}
