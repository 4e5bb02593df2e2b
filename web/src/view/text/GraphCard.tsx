import { useSignal } from "@preact/signals";
import { status } from "../../engine/runner";
import { exportGraph } from "../../files/export";
import { count } from "../../state/notice";
import { Fact, percent } from "../common/Fact";
import { Paged } from "../common/Paged";
import { Drawing } from "./Drawing";
import { Evidence } from "./Evidence";
import type { Edge } from "./facts";

/** More edges than this cannot be read in one drawing. */
const DRAWN = 40;

interface Props {
  edges?: Edge[];
  selected?: Edge;
  onSelect: (edge?: Edge) => void;
}

export function GraphCard({ edges, selected, onSelect }: Props) {
  const filter = useSignal("");
  const asList = useSignal(false);
  const wanted = filter.value.trim().toLowerCase();
  const matching = (edges ?? []).filter(({ head, relation, tail }) =>
    `${head} ${relation} ${tail}`.toLowerCase().includes(wanted),
  );
  const surest = matching.toSorted((a, b) => b.confidence - a.confidence);
  const drawn = new Set(surest.slice(0, DRAWN));
  const current = edges?.find(({ key }) => key === selected?.key);
  const exportable = Boolean(edges?.length) && status.value.phase !== "working";

  const body = () => {
    if (!edges) return <p class="blank">No graph yet.</p>;
    if (edges.length === 0)
      return (
        <p class="blank">None of this task’s relations was found. Add examples, or set Strictness to “Find more”.</p>
      );
    if (matching.length === 0) return <p class="blank">No fact has “{filter.value}” in it.</p>;
    if (!asList.value)
      return <Drawing edges={matching.filter((edge) => drawn.has(edge))} selected={current} onSelect={onSelect} />;
    return (
      <Paged items={surest}>
        {(shown) => (
          <ul class="facts">
            {shown.map((edge) => (
              <li key={edge.key}>
                <button aria-pressed={edge === current} onClick={() => onSelect(edge)}>
                  <Fact {...edge} /> <span class="muted">{percent(edge.confidence)}</span>
                </button>
              </li>
            ))}
          </ul>
        )}
      </Paged>
    );
  };

  return (
    <section class="card flush" aria-labelledby="graph">
      <div class="card-head">
        <h2 id="graph">Graph {edges && <span class="muted">{count(edges.length, "fact")}</span>}</h2>
        <div class="row">
          <input
            type="search"
            aria-label="Filter the facts"
            placeholder="Filter"
            spellcheck={false}
            value={filter.value}
            onInput={(event) => (filter.value = event.currentTarget.value)}
          />
          <label class="row muted">
            <input type="checkbox" checked={asList.value} onChange={() => (asList.value = !asList.value)} />
            As a list
          </label>
          <button disabled={!exportable} onClick={() => exportGraph("graphml")}>
            Export GraphML
          </button>
          <button disabled={!exportable} onClick={() => exportGraph("turtle")}>
            Export Turtle
          </button>
        </div>
      </div>
      {!asList.value && matching.length > DRAWN && (
        <p class="muted inset">
          The {DRAWN} surest are drawn. Filter them, or see all as a list. An export has every fact.
        </p>
      )}
      {body()}
      {selected && (
        <Evidence key={selected.key} edge={current ?? selected} gone={!current} onClose={() => onSelect()} />
      )}
      {!selected && matching.length > 0 && (
        <p class="muted evidence">Click an edge to see its sentence, and to correct it.</p>
      )}
    </section>
  );
}
