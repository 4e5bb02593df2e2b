import { useSignal } from "@preact/signals";
import { saveRelation } from "../../state/actions";
import { NONE, type Form, type Relation } from "../../state/shapes";
import { task } from "../../state/tasks";
import { focusOnMount } from "../common/focus";

/** The form that the user has just opened. One that comes back after a reload does not take the focus. */
let asked: string | undefined;

export function formOf(of: string): Form | undefined {
  return task.value.forms.value.find((form) => form.of === of);
}

function setForm(of: string, relation?: Relation) {
  const { forms } = task.value;
  forms.value = [...forms.value.filter((form) => form.of !== of), ...(relation ? [{ of, relation }] : [])];
}

export function openForm(relation: Relation = { name: "", description: "", symmetric: false }) {
  asked = relation.name;
  setForm(relation.name, relation);
}

function mistake(name: string, of: string): string | undefined {
  if (!name) return "Give the relation a name.";
  if (name.toLowerCase() === NONE) return "That name stands for no relation.";
  const taken = name !== of && task.value.relations.value.some((other) => other.name === name);
  return taken ? "This task already has a relation of that name." : undefined;
}

export function RelationForm({ form: { of, relation } }: { form: Form }) {
  const refusal = useSignal<string | undefined>(undefined);
  const edit = (fields: Partial<Relation>) => setForm(of, { ...relation, ...fields });
  const close = () => {
    asked = undefined;
    setForm(of);
    document.getElementById("relations")?.focus({ preventScroll: true });
  };
  const submit = (event: Event) => {
    event.preventDefault();
    const name = relation.name.trim();
    refusal.value = mistake(name, of);
    if (refusal.value) return;
    saveRelation({ ...relation, name, description: relation.description.trim() }, of);
    close();
  };
  return (
    <form class="stack relation-form" onSubmit={submit}>
      <label>
        Name
        <input
          ref={asked === of ? focusOnMount : undefined}
          placeholder="supplies"
          spellcheck={false}
          value={relation.name}
          onInput={(event) => edit({ name: event.currentTarget.value })}
        />
      </label>
      <label>
        Description (optional)
        <input
          placeholder="the head sells goods to the tail"
          spellcheck={false}
          value={relation.description}
          onInput={(event) => edit({ description: event.currentTarget.value })}
        />
      </label>
      <label class="row">
        <input type="checkbox" checked={relation.symmetric} onChange={() => edit({ symmetric: !relation.symmetric })} />
        It holds both ways
      </label>
      {refusal.value && (
        <p class="problem" role="alert">
          {refusal.value}
        </p>
      )}
      <div class="row">
        <button class="primary">Save relation</button>
        <button type="button" class="quiet" onClick={close}>
          Cancel
        </button>
      </div>
    </form>
  );
}
