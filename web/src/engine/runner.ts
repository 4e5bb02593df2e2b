// Keeps the answers in step with the open task. One run goes at a time, and a newer one stops it.

import { computed, effect, signal } from "@preact/signals";
import type { Graph, Triple } from "relata/worker";
import { messageOf } from "../state/notice";
import { relationMap, type Entry, type Pair, type Text } from "../state/shapes";
import { entry, shownTexts, task, view } from "../state/tasks";
import { Lesson, type Outcome, type Plan } from "./lesson";
import { modelOf, stopAll, stopOthers } from "./models";

type Status =
  | { phase: "loading" | "empty" | "stopped" }
  | { phase: "working"; share: number }
  | { phase: "done"; milliseconds: number }
  | { phase: "failed"; message: string };

interface Job extends Omit<Plan, "relata"> {
  entry: Entry;
  input: { pairs: Pair[] } | { texts: Text[] };
}

interface Results {
  taskId: string;
  relations?: string[];
  warnings?: string[];
  outcomes?: Map<string, Outcome>;
  reading?: { triples: Map<Text, Triple[]>; graph: Graph };
}

export const status = signal<Status>({ phase: "loading" });
export const device = signal<string | undefined>(undefined);

const latest = signal<Results | undefined>(undefined);
/** They stay up while newer ones are on the way, so that a correction does not blank the page. */
export const results = computed(() => (latest.value?.taskId === entry.value.id ? latest.value : undefined));

const attempt = signal(0);
let lesson: Lesson | undefined;
let queue = Promise.resolve();
let current = new AbortController();

async function gather(learned: Lesson, { entry, input, relations }: Job): Promise<Results> {
  const { relations: names, warnings } = learned.classifier;
  const common = { taskId: entry.id, relations: [...names], warnings: [...warnings] };
  if ("pairs" in input) return { ...common, outcomes: new Map(learned.outcomes) };
  const triples = new Map(input.texts.map((text) => [text, learned.triples(text)]));
  const graph = await learned.plan.relata.files.graph([...triples.values()].flat(), relationMap(relations));
  return { ...common, reading: { triples, graph } };
}

async function run(job: Job, stop: AbortSignal) {
  const { entry, input, ...taught } = job;
  stop.throwIfAborted();
  stopOthers(entry);
  const relata = await modelOf(entry);
  stop.throwIfAborted();
  device.value = relata.device;
  if (taught.relations.length === 0) {
    latest.value = undefined;
    status.value = { phase: "empty" };
    return;
  }

  status.value = { phase: "working", share: 0 };
  const [started, plan] = [performance.now(), { relata, ...taught }];
  if (!lesson?.follows(plan)) {
    const learned = await Lesson.learn(plan);
    lesson?.classifier.dispose();
    lesson = learned;
  }
  const learned = lesson;
  const publish = async (next: Status) => {
    const gathered = await gather(learned, job);
    stop.throwIfAborted();
    latest.value = gathered;
    status.value = next;
  };
  stop.throwIfAborted();
  for await (const share of "pairs" in input ? learned.classify(input.pairs) : learned.extract(input.texts)) {
    if (share < 1) await publish({ phase: "working", share });
  }
  await publish({ phase: "done", milliseconds: performance.now() - started });
}

export function startRunning() {
  effect(() => {
    void attempt.value;
    const { relations, examples, strictness, pairs } = task.value;
    const job = {
      entry: entry.value,
      builtIn: entry.value.model?.builtIn ?? false,
      relations: relations.value,
      examples: examples.value,
      strictness: strictness.value,
      input: view.value === "pairs" ? { pairs: pairs.value } : { texts: shownTexts.value },
    };
    current.abort();
    const { signal: stop } = (current = new AbortController());
    status.value = device.peek() ? { phase: "working", share: 0 } : { phase: "loading" };
    queue = queue
      .then(() => run(job, stop))
      .catch((error: unknown) => {
        if (stop.aborted) return;
        latest.value = undefined;
        status.value = { phase: "failed", message: messageOf(error) };
      });
  });
}

export function stop() {
  current.abort();
  status.value = { phase: "stopped" };
}

export function resume() {
  attempt.value++;
}

/** Loads the model afresh, which also mends a lost GPU. */
export function restart() {
  stopAll();
  device.value = undefined;
  resume();
}

/** The open task as a model file. */
export function modelBytes(): Promise<Uint8Array> {
  const saving = queue.then(() => {
    if (!lesson || status.value.phase !== "done") throw new Error("the task has not been learned yet");
    return lesson.classifier.save();
  });
  queue = saving.then(
    () => undefined,
    () => undefined,
  );
  return saving;
}
