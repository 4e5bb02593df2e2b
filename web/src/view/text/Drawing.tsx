import { useSignal } from "@preact/signals";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { isSymmetric, tint } from "../common/Fact";
import type { Edge } from "./facts";
import { pathOf, type Box } from "./geometry";
import { layOut } from "./layout";

interface Props {
  edges: Edge[];
  selected?: Edge;
  onSelect: (edge: Edge) => void;
}

const place = ({ x, y, width, height }: Box) => ({
  left: `${x - width / 2}px`,
  top: `${y - height / 2}px`,
  width: `${width}px`,
  height: `${height}px`,
});

/** The graph. Its lines are SVG, and each edge's label is a real button, so the keyboard reaches it. */
export function Drawing({ edges, selected, onSelect }: Props) {
  const frame = useRef<HTMLDivElement>(null);
  const width = useSignal(0);
  useEffect(() => {
    const observer = new ResizeObserver(() => (width.value = frame.current?.clientWidth ?? 0));
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, [width]);
  // New confidences alone do not move anything.
  const shape = edges.map(({ key }) => key).join();
  const layout = useMemo(() => (width.value > 0 ? layOut(edges, width.value) : undefined), [shape, width.value]);
  const isEnd = (name: string) => name === selected?.head || name === selected?.tail;

  return (
    <div ref={frame} class="drawing" role="group" aria-label="Edges" style={{ height: `${layout?.height ?? 240}px` }}>
      <svg aria-hidden="true">
        {layout?.arcs.map((arc, index) => {
          const [{ key, relation }, path, arrow] = [arc.edge, pathOf(arc), `url(#arrow${index})`];
          return (
            <g
              key={key}
              class={key === selected?.key ? "tinted selected" : "tinted"}
              style={tint(relation)}
              onClick={() => onSelect(arc.edge)}
            >
              <marker
                id={`arrow${index}`}
                viewBox="0 0 10 10"
                refX="8"
                refY="5"
                markerWidth="10"
                markerHeight="10"
                markerUnits="userSpaceOnUse"
                orient="auto-start-reverse"
              >
                <path d="M0 0L10 5L0 10L2 5z" />
              </marker>
              <path class="reach" d={path} />
              <path class="line" d={path} marker-end={arrow} marker-start={isSymmetric(relation) ? arrow : undefined} />
            </g>
          );
        })}
      </svg>
      {layout?.nodes.map((node) => (
        <span
          key={node.text}
          class={isEnd(node.text) ? "node selected" : "node"}
          title={node.text}
          style={place(node)}
          aria-hidden="true"
        >
          {node.text}
        </span>
      ))}
      {layout?.arcs.map(({ edge, label }) => (
        <button
          key={edge.key}
          class="edge chip tinted"
          style={{ ...place(label), ...tint(edge.relation) }}
          aria-label={`${edge.head} ${edge.relation} ${edge.tail}`}
          aria-pressed={edge.key === selected?.key}
          onClick={() => onSelect(edge)}
        >
          {edge.relation}
        </button>
      ))}
    </div>
  );
}
