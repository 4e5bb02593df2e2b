import { useSignal } from "@preact/signals";
import { addTask, clearTask } from "../state/actions";
import { steps, undo } from "../state/history";
import { newId } from "../state/shapes";
import { entries, entry, openId, ownEntries } from "../state/tasks";
import { focusOnMount } from "./common/focus";

function NewTask() {
  const name = useSignal<string | undefined>(undefined);
  if (name.value === undefined) {
    return (
      <button class="tab" onClick={() => (name.value = "")}>
        + New task
      </button>
    );
  }
  const create = (event: Event) => {
    event.preventDefault();
    addTask({ id: newId(), name: name.value?.trim() || "My task" });
    name.value = undefined;
  };
  return (
    <form class="row" onSubmit={create} onKeyDown={({ key }) => key === "Escape" && (name.value = undefined)}>
      <input
        ref={focusOnMount}
        aria-label="Task name"
        placeholder="My task"
        maxLength={40}
        value={name.value}
        onInput={(event) => (name.value = event.currentTarget.value)}
      />
      <button class="primary">Create</button>
      <button type="button" class="quiet" onClick={() => (name.value = undefined)}>
        Cancel
      </button>
    </form>
  );
}

export function TaskBar() {
  const last = steps.value.at(-1);
  return (
    <nav class="taskbar" aria-label="Tasks">
      <div class="row">
        {entries.value.map(({ id, name }) => (
          <button key={id} class="tab" aria-current={id === entry.value.id} onClick={() => (openId.value = id)}>
            {name}
          </button>
        ))}
        <NewTask />
      </div>
      <div class="row">
        <button class="quiet" disabled={!last} title={last?.text} onClick={undo}>
          Undo
        </button>
        <button class="quiet" onClick={clearTask}>
          {ownEntries.value.includes(entry.value) ? "Delete task" : "Reset task"}
        </button>
      </div>
    </nav>
  );
}
