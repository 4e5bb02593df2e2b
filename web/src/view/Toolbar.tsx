import type { Strictness } from "../state/shapes";
import { task, view } from "../state/tasks";

export function Toolbar() {
  const { strictness } = task.value;
  return (
    <div class="row spread">
      <div class="switch" role="group" aria-label="View">
        <button aria-pressed={view.value === "pairs"} onClick={() => (view.value = "pairs")}>
          Classify pairs
        </button>
        <button aria-pressed={view.value === "text"} onClick={() => (view.value = "text")}>
          Text to graph
        </button>
      </div>
      <label class="row muted">
        Strictness
        <select
          value={strictness.value}
          onChange={(event) => (strictness.value = event.currentTarget.value as Strictness)}
        >
          <option value="lenient">Find more</option>
          <option value="balanced">Balanced</option>
          <option value="strict">Only sure ones</option>
        </select>
      </label>
    </div>
  );
}
