import { results, status } from "../../engine/runner";
import { exportExamples, exportModel, exportRelations } from "../../files/export";
import { NONE } from "../../state/shapes";
import { entry, task, teachable } from "../../state/tasks";
import { Import } from "../common/buttons";
import { Paged } from "../common/Paged";
import { formOf, openForm, RelationForm } from "./RelationForm";
import { RelationItem } from "./RelationItem";

const NO_RELATION = { name: NONE, description: "pairs that must get no relation", symmetric: false };

function Files() {
  const { examples, relations } = task.value;
  const rows = [
    { kind: "examples", title: "Examples", save: exportExamples, ready: examples.value.length > 0 },
    { kind: "relations", title: "Relations", save: exportRelations, ready: relations.value.length > 0 },
    { kind: "model", title: "Model", save: exportModel, ready: status.value.phase === "done" },
  ] as const;
  return (
    <section class="card stack" aria-labelledby="files">
      <h2 id="files">Files</h2>
      {rows
        .filter(({ kind }) => teachable.value || kind === "model")
        .map(({ kind, title, save, ready }) => (
          <div key={kind} class="row spread">
            {title}
            <div class="row">
              <Import kind={kind} label={`Import ${kind}`}>
                Import
              </Import>
              <button aria-label={`Export ${kind}`} disabled={!ready} onClick={save}>
                Export
              </button>
            </div>
          </div>
        ))}
      <p class="muted">
        These are the files that the <code>relata</code> command reads. You can also drop them on the page.
      </p>
    </section>
  );
}

export function RelationsPanel() {
  const { model } = entry.value;
  const form = formOf("");
  const warnings = results.value?.warnings ?? [];
  return (
    <div class="side">
      <section class="card flush" aria-labelledby="relations">
        <div class="card-head">
          <h2 id="relations" tabIndex={-1}>
            Relations
          </h2>
          {teachable.value && (
            <button disabled={Boolean(form)} onClick={() => openForm()}>
              Add a relation
            </button>
          )}
        </div>
        {model && (
          <p class="muted inset">
            {model.builtIn ? "These are built into " : "This task runs on "}
            <code>{model.file}</code>.
            {model.builtIn && " To correct them, change their examples and save the model again."}
          </p>
        )}
        {form && (
          <div class="inset">
            <RelationForm form={form} />
          </div>
        )}
        <Paged items={warnings} size={3}>
          {(shown) =>
            shown.map((warning) => <p class="problem inset">{warning.replace(/\brow (\d+)/g, "example $1")}</p>)
          }
        </Paged>
        <Paged items={[...task.value.relations.value, ...(teachable.value ? [NO_RELATION] : [])]} size={50}>
          {(shown) => (
            <ul>
              {shown.map((relation) => (
                <RelationItem key={relation.name} relation={relation} />
              ))}
            </ul>
          )}
        </Paged>
      </section>
      <Files />
    </div>
  );
}
