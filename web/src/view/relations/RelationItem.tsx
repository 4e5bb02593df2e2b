import { useSignal } from "@preact/signals";
import { results, status } from "../../engine/runner";
import { removeExample, removeRelation } from "../../state/actions";
import { count } from "../../state/notice";
import { NONE, type Relation } from "../../state/shapes";
import { task, teachable } from "../../state/tasks";
import { Remove } from "../common/buttons";
import { tint } from "../common/Fact";
import { Marked } from "../common/Marked";
import { Paged } from "../common/Paged";
import { formOf, openForm, RelationForm } from "./RelationForm";

function Examples({ relation }: { relation: string }) {
  const open = useSignal(false);
  // Numbered as in the exported file, since the model's warnings name them so.
  const own = task.value.examples.value.flatMap((example, index) =>
    example.relation === relation ? [{ example, number: index + 1 }] : [],
  );
  if (own.length === 0) return <p class="muted">No examples yet</p>;
  return (
    <details onToggle={(event) => (open.value = event.currentTarget.open)}>
      <summary>{count(own.length, "example")}</summary>
      {open.value && (
        <Paged items={own}>
          {(shown) => (
            <ul class="examples">
              {shown.map(({ example, number }) => (
                <li key={example}>
                  <span class="muted">{number}</span>
                  <p class="sentence">
                    <Marked pair={example} />
                  </p>
                  <Remove label={`Remove example ${number}`} onClick={() => removeExample(example)} />
                </li>
              ))}
            </ul>
          )}
        </Paged>
      )}
    </details>
  );
}

export function RelationItem({ relation }: { relation: Relation }) {
  const { name, description, symmetric } = relation;
  const editable = teachable.value && name !== NONE;
  const form = editable && formOf(name);
  const passedOver = editable && status.value.phase === "done" && results.value?.relations?.includes(name) === false;
  return (
    <li class="relation tinted" style={tint(name)}>
      <div class="relation-head">
        <h3>{name}</h3>
        {symmetric && <span class="muted">both ways</span>}
        {editable && (
          <>
            <button
              class="quiet"
              aria-label={`Edit ${name}`}
              disabled={Boolean(form)}
              onClick={() => openForm(relation)}
            >
              Edit
            </button>
            <Remove label={`Remove the relation ${name}`} onClick={() => removeRelation(name)} />
          </>
        )}
      </div>
      {form ? <RelationForm form={form} /> : description && <p class="muted">{description}</p>}
      {passedOver && <p class="problem">relata reads this name as “none”. Rename it to make it a relation.</p>}
      {teachable.value && <Examples relation={name} />}
    </li>
  );
}
