import { useComputed, useSignal } from "@preact/signals";
import { results } from "../../engine/runner";
import { TEXT_LIMIT } from "../../files/import";
import { addText } from "../../state/actions";
import { complain } from "../../state/notice";
import { ALL_TEXTS, shownTexts, task } from "../../state/tasks";
import { Import } from "../common/buttons";
import { edgesOf, type Edge } from "./facts";
import { GraphCard } from "./GraphCard";
import { Reader } from "./Reader";

function PasteBox() {
  const { pasted } = task.value;
  const submit = (event: Event) => {
    event.preventDefault();
    if (pasted.value.length > TEXT_LIMIT) {
      complain(`That is over ${TEXT_LIMIT / 1e6} million characters, so use the relata command for it.`);
      return;
    }
    addText("Pasted text", pasted.value, false);
    pasted.value = pasted.initial;
  };
  return (
    <form class="card paste" onSubmit={submit}>
      <textarea
        aria-label="New text"
        placeholder="Paste text, or drop a file…"
        rows={1}
        spellcheck={false}
        value={pasted.value}
        onInput={(event) => (pasted.value = event.currentTarget.value)}
      />
      <div class="row">
        <Import kind="text">Open a file</Import>
        <button class="primary" disabled={!pasted.value.trim()}>
          Find relations
        </button>
      </div>
    </form>
  );
}

function Chooser() {
  const { texts, shownText } = task.value;
  if (texts.value.length < 2) return null;
  const chosen = shownText.value === ALL_TEXTS ? ALL_TEXTS : shownTexts.value[0]?.id;
  return (
    <div class="row" role="group" aria-label="Texts">
      {[...texts.value, { id: ALL_TEXTS, name: "All in one graph" }].map(({ id, name }) => (
        <button key={id} class="tab" aria-current={id === chosen} onClick={() => (shownText.value = id)}>
          {name}
        </button>
      ))}
    </div>
  );
}

function Findings() {
  const selected = useSignal<Edge | undefined>(undefined);
  const edges = useComputed(() => {
    const [reading, texts] = [results.value?.reading, shownTexts.value];
    // The offsets in a reading of other texts would mark the wrong words.
    const fits = reading?.triples.size === texts.length && texts.every((text) => reading.triples.has(text));
    return fits ? edgesOf(reading.graph) : undefined;
  }).value;
  const choice = { selected: selected.value, onSelect: (edge?: Edge) => void (selected.value = edge) };
  return (
    <>
      <div class="card flush readers">
        {shownTexts.value.map((source) => (
          <Reader key={source.id} source={source} edges={edges ?? []} {...choice} />
        ))}
      </div>
      <GraphCard edges={edges} {...choice} />
    </>
  );
}

export function TextView() {
  const shown = shownTexts.value.map(({ id }) => id).join();
  return (
    <>
      <PasteBox />
      <Chooser />
      {shown && <Findings key={shown} />}
    </>
  );
}
