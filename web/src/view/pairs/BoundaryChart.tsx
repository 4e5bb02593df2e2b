import { useSignal } from "@preact/signals";
import { percent, tint } from "../common/Fact";

const FEW = 5;
/** Scores are rounded to six places. */
const LEAST = 1e-6;
/** A bar grows evenly with the log odds until about here, and then levels off. */
const SCALE = 9;

/** From -1 to 1. It is 0 on the boundary, where a relation is as likely as none. */
function margin(score: number, none: number): number {
  if (score < LEAST) return -1;
  return Math.tanh(Math.log(score / Math.max(none, LEAST)) / SCALE);
}

/** How far a pair lies inside or outside each relation's boundary. `scores` has the likeliest first. */
export function BoundaryChart({ scores }: { scores: [string, number][] }) {
  const all = useSignal(false);
  const none = 1 - scores.reduce((sum, [, score]) => sum + score, 0);
  return (
    <div class="chart">
      <div class="axis" aria-hidden="true">
        <span>Boundary</span>
        <span>outside</span>
        <span>inside</span>
      </div>
      <ul aria-label="Distance from each relation’s boundary">
        {(all.value ? scores : scores.slice(0, FEW)).map(([name, score]) => {
          const distance = margin(score, none);
          const side = distance > 0 ? "inside" : "outside";
          const label = `${Math.abs(distance) < 0.15 ? "just" : "well"} ${side} the boundary`;
          return (
            <li key={name} class="tinted" style={tint(name)}>
              <span class="name" title={name}>
                {name}
              </span>
              <span class="track" role="img" aria-label={label} title={label}>
                <span class={`bar ${side}`} style={{ width: `${Math.abs(distance) * 50}%` }} />
              </span>
              <span class="score">{percent(score)}</span>
            </li>
          );
        })}
      </ul>
      {!all.value && scores.length > FEW && (
        <button class="link" onClick={() => (all.value = true)}>
          All {scores.length} relations
        </button>
      )}
    </div>
  );
}
