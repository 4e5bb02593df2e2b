import { moduleAsset } from "./assets.js";
import type { Backend } from "./backend.js";
import { readAsset } from "./cache.js";
import { chooseDevice, unavailable } from "./device.js";
import { asRelataError, RelataError } from "./errors.js";
import { Meter } from "./progress.js";
import { openModel } from "./source.js";
import type { Device, Info, LoadOptions } from "./types.js";
import { checkOptions, checkType, wrong } from "./values.js";
import { until, within } from "./waiting.js";

const GPU_START_SECONDS = 120;
const MODEL_CODES = ["bad_model", "newer_model"];
const TRIAL = { text: "Ada met Bo.", head: "Ada", tail: "Bo", relation: "met" };

/** A backend that has started. */
export interface Loaded {
  backend: Backend;
  device: Device;
  info: Info;
}

type Settings = LoadOptions & Required<Pick<LoadOptions, "device" | "cache" | "signal">>;

async function start(backend: Backend, device: Device, files: [Uint8Array, Uint8Array], trial: boolean) {
  await backend.start(device, ...files);
  // Shaders are compiled on first use, so a GPU has not shown that it works until it has read a sentence.
  if (trial) await backend.call("free", (await backend.call("learn", [TRIAL], {})).handle);
  return backend.call("info");
}

async function loadWith(connect: () => Backend, settings: Settings): Promise<Loaded> {
  const { signal, onProgress } = settings;
  const first = await until(chooseDevice(settings.device), signal);
  const mayFallBack = settings.device === "auto" && first === "webgpu";
  const source = await openModel(settings.model, settings);
  const sizes = { module: moduleAsset(first).size, model: source.size };
  const meter = new Meter(sizes, (progress) => signal.aborted || onProgress?.(progress));
  const model = meter.track("model", source.read);

  async function loadOn(device: Device): Promise<Loaded> {
    const module = meter.track("module", (onBytes) => readAsset(moduleAsset(device), settings, onBytes));
    const files = await until(Promise.all([module, model]), signal);
    const backend = connect();
    try {
      const started = until(start(backend, device, files, mayFallBack && device === "webgpu"), signal);
      const late = unavailable(`it did not start in ${GPU_START_SECONDS} seconds`);
      return { backend, device, info: await (device === "cpu" ? started : within(GPU_START_SECONDS, started, late)) };
    } catch (cause) {
      const error = asRelataError(cause);
      backend.close(error);
      if (!source.url || !MODEL_CODES.includes(error.code)) throw error;
      throw new RelataError(error.code, `${source.url}: ${error.message}`);
    }
  }

  return loadOn(first).catch(async (error) => {
    if (!mayFallBack || signal.aborted || MODEL_CODES.includes(error.code)) throw error;
    // If it was the model that did not arrive, another device is no help.
    await until(model, signal);
    return loadOn("cpu");
  });
}

/** Chooses a device, fetches its module and the model, and starts them on a backend from `connect`. */
export async function load(connect: () => Backend, options: LoadOptions): Promise<Loaded> {
  checkOptions(options);
  const { device = "auto", cache = true, signal } = options;
  if (!["auto", "webgpu", "cpu"].includes(device)) throw wrong('"device"', "auto, webgpu or cpu", device);
  checkType('"cache"', cache, "boolean");
  checkType('"onProgress"', options.onProgress, "function");
  signal?.throwIfAborted();

  // Whatever ends the load also ends the downloads that are still under way.
  const ending = new AbortController();
  const end = () => ending.abort();
  signal?.addEventListener("abort", end);
  try {
    return await loadWith(connect, { ...options, device, cache, signal: ending.signal });
  } catch (error) {
    throw signal?.aborted ? signal.reason : error;
  } finally {
    signal?.removeEventListener("abort", end);
    end();
  }
}
