import { useSignal } from "@preact/signals";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { removeText, saveText, startPair } from "../../state/actions";
import type { Text } from "../../state/shapes";
import { task, teachable } from "../../state/tasks";
import { Remove } from "../common/buttons";
import { tint } from "../common/Fact";
import { segments } from "../common/segments";
import type { Edge } from "./facts";

interface Props {
  source: Text;
  edges: Edge[];
  selected?: Edge;
  onSelect: (edge: Edge) => void;
}

/** A break that only ends a long line in mid-sentence. It is shown as a space, which keeps every offset. */
const HARD_WRAP = /\n(?<=[^\n]{60}[\p{L}\p{N},]\r?\n)(?=[\p{L}\p{N}])/gu;

/** What is selected inside an element. */
function useSelection() {
  const [within, selection] = [useRef<HTMLDivElement>(null), useSignal("")];
  useEffect(() => {
    const read = () => {
      const now = getSelection();
      const inside = now && [now.anchorNode, now.focusNode].every((node) => within.current?.contains(node));
      selection.value = inside ? now.toString().trim() : "";
    };
    document.addEventListener("selectionchange", read);
    return () => document.removeEventListener("selectionchange", read);
  }, [within, selection]);
  return [within, selection] as const;
}

function MarkedText({ source, edges, selected, onSelect }: Props) {
  const pieces = useMemo(() => {
    const marks = edges.flatMap((edge) =>
      edge.evidence
        .filter(({ id }) => id === source.name)
        .flatMap(({ head, tail }) => [head, tail].map((span) => ({ ...span, edge }))),
    );
    return segments(source.text.replace(HARD_WRAP, " "), marks).map(({ text, marks }) => ({
      text,
      edges: [...new Set(marks.map(({ edge }) => edge))],
    }));
  }, [source, edges]);
  return pieces.map(({ text, edges }) => {
    const at = edges.findIndex(({ key }) => key === selected?.key);
    // A mention may be in several facts, and each click goes on to the next.
    const [shown, next] = [edges[Math.max(at, 0)], edges[(at + 1) % edges.length]];
    if (!shown || !next) return text;
    const title = edges.map(({ head, relation, tail }) => `${head} ${relation} ${tail}`).join("\n");
    return (
      <mark
        class={at < 0 ? "found tinted" : "found tinted selected"}
        style={tint(shown.relation)}
        title={title}
        onClick={() => onSelect(next)}
      >
        {text}
      </mark>
    );
  });
}

/** One text, with the mentions of every fact marked in it. */
export function Reader(props: Props) {
  const { source } = props;
  const { rewrites } = task.value;
  const [body, selection] = useSelection();
  const rewrite = rewrites.value.find(({ id }) => id === source.id);
  const setRewrite = (...next: Text[]) =>
    (rewrites.value = [...rewrites.value.filter(({ id }) => id !== source.id), ...next]);
  const save = (edited: Text) => {
    saveText(edited);
    setRewrite();
  };
  return (
    <article class="reader" aria-label={source.name}>
      <div class="reader-head">
        <h2>{source.name}</h2>
        {teachable.value && !rewrite && (
          <button
            class="quiet"
            disabled={!selection.value}
            title="Select a sentence whose relation was missed"
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => startPair(selection.value)}
          >
            Teach the selection
          </button>
        )}
        <button
          class="quiet"
          aria-label={`Edit ${source.name}`}
          disabled={Boolean(rewrite)}
          onClick={() => setRewrite(source)}
        >
          Edit
        </button>
        <Remove label={`Remove ${source.name}`} onClick={() => removeText(source)} />
      </div>
      {rewrite ? (
        <div class="stack">
          <textarea
            aria-label={`Text of ${source.name}`}
            rows={8}
            spellcheck={false}
            value={rewrite.text}
            onInput={(event) => setRewrite({ ...source, text: event.currentTarget.value })}
          />
          <div class="row">
            <button class="primary" onClick={() => save(rewrite)}>
              Save text
            </button>
            <button class="quiet" onClick={() => setRewrite()}>
              Cancel
            </button>
          </div>
        </div>
      ) : (
        <div ref={body} class="prose" tabIndex={0} role="group" aria-label={`Text of ${source.name}`}>
          <MarkedText {...props} />
        </div>
      )}
    </article>
  );
}
