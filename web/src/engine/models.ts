// The bundled model and those that were dropped on the page, each in a worker.

import { signal } from "@preact/signals";
import { createStore, delMany, get, keys, set } from "idb-keyval";
import { Relata } from "relata/worker";
import { complain } from "../state/notice";
import type { Entry } from "../state/shapes";

const asked = new URLSearchParams(location.search).get("device");
const device = asked === "cpu" || asked === "webgpu" ? asked : "auto";

const BUNDLED = "";
const running = new Map<string, Promise<Relata>>();
const files = new Map<string, Blob>();
const shelf = createStore("relata-demo", "models");

export const download = signal<{ loaded: number; total: number } | undefined>(undefined);

async function loadBundled() {
  try {
    return await Relata.load({ device, onProgress: (progress) => (download.value = progress) });
  } finally {
    download.value = undefined;
  }
}

async function loadOwn(id: string) {
  const file = files.get(id) ?? (await get<Blob>(id, shelf));
  if (!file) throw new Error("this browser no longer has the task’s model file, so drop it on the page again");
  files.set(id, file);
  return Relata.load({ device, model: await file.arrayBuffer() });
}

/** The model that a task runs on. */
export function modelOf({ id, model }: Entry): Promise<Relata> {
  const key = model ? id : BUNDLED;
  const known = running.get(key);
  if (known) return known;
  const loading = model ? loadOwn(id) : loadBundled();
  running.set(key, loading);
  loading.catch(() => running.delete(key));
  return loading;
}

function stop(key: string) {
  running.get(key)?.then(
    (relata) => relata.dispose(),
    () => undefined,
  );
  running.delete(key);
}

/** Frees the dropped models of other tasks. They load again when they are needed. */
export function stopOthers({ id }: Entry) {
  [...running.keys()].filter((key) => key !== BUNDLED && key !== id).forEach(stop);
}

export function stopAll() {
  [...running.keys()].forEach(stop);
}

/** Checks that a file is a model, keeps it for the task `id`, and says what it is. */
export async function adopt(id: string, file: File) {
  // A copy, because a File can no longer be read once it changes on disk.
  const copy = new Blob([await file.arrayBuffer()]);
  const relata = await Relata.load({ device, model: await copy.arrayBuffer() });
  files.set(id, copy);
  try {
    await set(id, copy, shelf);
  } catch {
    complain(`This browser could not store ${file.name}, so drop it again after a reload.`);
  }
  running.set(id, Promise.resolve(relata));
  return relata.info;
}

/** Deletes the files of deleted tasks. That waits for the next visit, so that a deletion can be undone. */
export async function tidyShelf(entries: Entry[]) {
  try {
    const stale = (await keys(shelf)).filter((key) => !entries.some(({ id }) => id === key));
    await delMany(stale, shelf);
  } catch {
    // A browser that refuses storage holds nothing to delete.
  }
}
