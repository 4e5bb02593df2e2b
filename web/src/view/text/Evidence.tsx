import { useEffect, useRef } from "preact/hooks";
import { teachReversed } from "../../state/actions";
import { count } from "../../state/notice";
import { Remove } from "../common/buttons";
import { Fact, isSymmetric, percent } from "../common/Fact";
import { Marked } from "../common/Marked";
import { Paged } from "../common/Paged";
import { Teach } from "../common/Teach";
import { pairOf, type Edge } from "./facts";

interface Props {
  edge: Edge;
  /** A correction has taken it out of the graph. It stays here, so that the correction can be changed. */
  gone: boolean;
  onClose: () => void;
}

/** The sentences behind one edge, each of which can be corrected. */
export function Evidence({ edge, gone, onClose }: Props) {
  const panel = useRef<HTMLElement>(null);
  useEffect(() => {
    const opener = document.activeElement;
    panel.current?.focus({ preventScroll: true });
    panel.current?.scrollIntoView({ block: "nearest" });
    return () =>
      void (
        opener instanceof HTMLElement &&
        document.activeElement === document.body &&
        opener.focus({ preventScroll: true })
      );
  }, []);
  return (
    <section
      ref={panel}
      class="evidence stack"
      aria-label="Evidence"
      tabIndex={-1}
      onKeyDown={({ key }) => key === "Escape" && onClose()}
    >
      <div class="evidence-head">
        <p class="verdict">
          <Fact {...edge} />{" "}
          <span class="muted confidence">
            {gone
              ? "no longer in the graph"
              : `${percent(edge.confidence)} sure, from ${count(edge.evidence.length, "sentence")}`}
          </span>
        </p>
        <Remove label="Close the evidence" onClick={onClose} />
      </div>
      <Paged items={edge.evidence} size={3}>
        {(shown) =>
          shown.map((triple) => {
            const pair = pairOf(triple);
            return (
              <div class="stack">
                <p class="sentence">
                  <Marked pair={pair} /> <span class="muted">{String(triple.id)}</span>
                </p>
                <Teach pair={pair} prompt="Teach as" likeliest={[edge.relation]}>
                  {!gone && !isSymmetric(edge.relation) && (
                    <button class="link" onClick={() => teachReversed(pair, edge.relation)}>
                      It runs the other way
                    </button>
                  )}
                </Teach>
              </div>
            );
          })
        }
      </Paged>
    </section>
  );
}
