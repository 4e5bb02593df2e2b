import "@fontsource-variable/inter/wght.css";
import "./styles/base.css";
import "./styles/frame.css";
import "./styles/pairs.css";
import "./styles/text.css";
import "./styles/relations.css";
import { render } from "preact";
import { tidyShelf } from "./engine/models";
import { startRunning } from "./engine/runner";
import { entries } from "./state/tasks";
import { App } from "./view/App";

render(<App />, document.getElementById("app") as HTMLElement);
startRunning();
void tidyShelf(entries.value);
