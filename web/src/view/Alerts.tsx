import { useSignalEffect } from "@preact/signals";
import { device, restart, status } from "../engine/runner";
import { exportExamples } from "../files/export";
import { undo } from "../state/history";
import { notice, problems } from "../state/notice";
import { retrySaving, unsaved } from "../state/stored";
import { Remove } from "./common/buttons";

const TOAST_MILLISECONDS = 8000;

/** States that last until their cause is gone. */
export function Alerts() {
  const now = status.value;
  const mayBeGpu = device.value === "webgpu" || new URLSearchParams(location.search).get("device") === "webgpu";
  return (
    <>
      {unsaved.value.length > 0 && (
        <div class="alert" role="alert">
          <p>
            <strong>Your latest changes are not saved.</strong> This browser’s storage is full or turned off. They are
            all still here, so export them before you close the tab.
          </p>
          <button onClick={exportExamples}>Export examples</button>
          <button onClick={retrySaving}>Save again</button>
        </div>
      )}
      {now.phase === "failed" && (
        <div class="alert" role="alert">
          <p>
            <strong>No answers:</strong> {now.message}
          </p>
          <button onClick={restart}>Try again</button>
          {mayBeGpu && <a href="?device=cpu">Use the CPU</a>}
        </div>
      )}
      {now.phase === "empty" && (
        <p class="alert calm">
          Start by <a href="#relations">adding a relation</a>, or drop a file of examples on the page.
        </p>
      )}
    </>
  );
}

/** What the latest actions did, or why they failed. */
export function Toast() {
  useSignalEffect(() => {
    if (!notice.value) return;
    const timer = setTimeout(() => (notice.value = undefined), TOAST_MILLISECONDS);
    return () => clearTimeout(timer);
  });
  return (
    <div class="toasts">
      {problems.value.map((text) => (
        <div key={text} class="alert" role="alert">
          <p>{text}</p>
          <Remove label="Dismiss" onClick={() => (problems.value = problems.value.filter((other) => other !== text))} />
        </div>
      ))}
      <div role="status">
        {notice.value && (
          <div class="toast">
            <p>{notice.value.text}</p>
            {notice.value.undoable && (
              <button class="link" onClick={undo}>
                Undo
              </button>
            )}
          </div>
        )}
      </div>
    </div>
  );
}
