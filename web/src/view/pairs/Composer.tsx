import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { addPair } from "../../state/actions";
import { swapped } from "../../state/shapes";
import { task } from "../../state/tasks";
import { Marked } from "../common/Marked";
import { Teach } from "../common/Teach";
import { isSame, mentionAt, withMention, withText, type Role } from "./marking";

/** Where a sentence is pasted, and its head and tail are selected. */
export function Composer() {
  const { draft } = task.value;
  const field = useRef<HTMLTextAreaElement>(null);
  const missed = useSignal(false);
  const { text, head, tail } = draft.value;
  const pair = head && tail && { text, head, tail };
  const next = head ? (tail ? undefined : "tail") : "head";

  const selection = () => mentionAt(text, field.current?.selectionStart ?? 0, field.current?.selectionEnd ?? 0);
  const mark = (role: Role) => {
    const span = selection();
    missed.value = !span && !draft.value[role];
    draft.value = span ? withMention(draft.value, role, span) : { ...draft.value, [role]: undefined };
    if (span) field.current?.setSelectionRange(span.end, span.end);
  };
  const markNext = () => {
    const span = selection();
    // Selecting everything is how a sentence gets replaced.
    if (next && span && span.text !== text.trim() && !isSame(head, span)) mark(next);
  };
  const onPointerDown = ({ pointerType, button }: PointerEvent) => {
    // On the window, because a drag may end outside the field.
    if (pointerType === "mouse" && button === 0) addEventListener("pointerup", markNext, { once: true });
  };
  const clear = () => (draft.value = draft.initial);
  const submit = (event: Event) => {
    event.preventDefault();
    if (!pair) return;
    addPair(pair);
    clear();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    if (pair) submit(event);
    else markNext();
  };

  return (
    <form class="card composer" onSubmit={submit}>
      <div class="marking">
        {/* A textarea cannot colour its own text, so the marks are drawn on a copy behind it. */}
        <div aria-hidden="true">
          <Marked pair={draft.value} />{" "}
        </div>
        <textarea
          ref={field}
          aria-label="Sentence"
          aria-describedby="marking-hint"
          placeholder="Paste a sentence…"
          rows={1}
          // Some browsers send the text to a server to check it.
          spellcheck={false}
          value={text}
          onInput={(event) => (draft.value = withText(draft.value, event.currentTarget.value))}
          onKeyDown={onKeyDown}
          onPointerDown={onPointerDown}
        />
      </div>
      <div class="row spread">
        <div class="row">
          {(["head", "tail"] as const).map((role) => (
            <button
              key={role}
              type="button"
              class="role"
              title={`Make the selection the ${role}. With nothing selected, clear it.`}
              onMouseDown={(event) => event.preventDefault()}
              onClick={() => mark(role)}
            >
              <mark class={role}>{role === "head" ? "Head" : "Tail"}</mark> {draft.value[role]?.text}
            </button>
          ))}
          <button type="button" class="quiet" disabled={!pair} onClick={() => (draft.value = swapped(draft.value))}>
            Swap
          </button>
        </div>
        <button class="primary" disabled={!pair}>
          Classify
        </button>
      </div>
      <p id="marking-hint" class="muted" aria-live="polite">
        {missed.value && next && <strong>Nothing is selected. </strong>}
        {next === "head" && "Select the head, where the relation starts. "}
        {next === "tail" && "Now select the tail, where it ends. "}
        {next ? (
          <>
            <span class="with-mouse">Drag over it, or use Shift with the arrow keys and press Enter.</span>
            <span class="with-touch">Touch and hold it, then tap {next === "head" ? "Head" : "Tail"}.</span>
          </>
        ) : (
          "To change one, select other words and press Head or Tail."
        )}
      </p>
      {pair && <Teach pair={pair} prompt="Or keep it as an example of" onTaught={clear} />}
    </form>
  );
}
