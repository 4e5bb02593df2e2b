import { download } from "../engine/models";
import { device, resume, status, stop } from "../engine/runner";

const megabytes = (bytes: number) => (bytes / 1e6).toFixed(1);

function duration(milliseconds: number): string {
  return milliseconds < 1000 ? `${Math.ceil(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
}

function Activity() {
  const [now, bytes] = [status.value, download.value];
  if (bytes && bytes.loaded < bytes.total) {
    return (
      <>
        <progress aria-label="Model download" value={bytes.loaded} max={bytes.total} />
        Downloading {megabytes(bytes.loaded)} of {megabytes(bytes.total)} MB
      </>
    );
  }
  switch (now.phase) {
    case "loading":
      return <>Starting the model…</>;
    case "working":
      if (now.share === 0) return <>Working…</>;
      return (
        <>
          <progress aria-label="Work done" value={now.share} />
          {Math.floor(now.share * 100)}%
          <button class="link" onClick={stop}>
            Stop
          </button>
        </>
      );
    case "stopped":
      return (
        <>
          Stopped part-way
          <button class="link" onClick={resume}>
            Go on
          </button>
        </>
      );
    case "done":
      return <>Answered in {duration(now.milliseconds)}</>;
    case "empty":
      return <>Ready</>;
    case "failed":
      return <>No answers</>;
  }
}

export function Status() {
  return (
    <div class="status" data-phase={status.value.phase}>
      <span class="light" />
      {device.value && <strong>{device.value === "webgpu" ? "WebGPU" : "CPU"}</strong>}
      <Activity />
    </div>
  );
}
