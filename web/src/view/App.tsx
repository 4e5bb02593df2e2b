import { status } from "../engine/runner";
import { entry, view } from "../state/tasks";
import { Alerts, Toast } from "./Alerts";
import { DropZone } from "./DropZone";
import { PairsView } from "./pairs/PairsView";
import { RelationsPanel } from "./relations/RelationsPanel";
import { Status } from "./Status";
import { TaskBar } from "./TaskBar";
import { TextView } from "./text/TextView";
import { Toolbar } from "./Toolbar";

export function App() {
  const { id } = entry.value;
  const busy = status.value.phase === "loading" || status.value.phase === "working";
  return (
    <>
      <header class="masthead">
        <div class="brand">
          <img src="./icon.svg" alt="" width={32} height={32} />
          <h1>relata</h1>
          <p>Teach a relation with a few examples, then find it in any text. Nothing leaves this device.</p>
        </div>
        <Status />
      </header>
      <TaskBar />
      <main class="columns">
        <div class="work" aria-busy={busy}>
          <Alerts />
          <Toolbar />
          {view.value === "pairs" ? <PairsView key={id} /> : <TextView key={id} />}
        </div>
        <RelationsPanel key={id} />
        <Toast />
        <DropZone />
      </main>
    </>
  );
}
