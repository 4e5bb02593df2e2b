import { messageOf, RelataError } from "./errors.js";
import type { Device } from "./types.js";
import { within } from "./waiting.js";

const ADAPTER_SECONDS = 20;
const SOFTWARE = /swiftshader|llvmpipe|lavapipe|basic render/i;

export function unavailable(reason: string, cause?: unknown): RelataError {
  return new RelataError("device_unavailable", `the GPU cannot be used: ${reason}`, { cause });
}

async function findAdapter(): Promise<GPUAdapter> {
  const gpu = globalThis.navigator?.gpu;
  if (!gpu) throw unavailable("there is no WebGPU here (a page needs HTTPS or localhost for it)");
  // Burn asks with the same preference, and so gets the same adapter.
  const asked = gpu.requestAdapter({ powerPreference: "high-performance" });
  const found = asked.catch((cause) => Promise.reject(unavailable(messageOf(cause), cause)));
  const adapter = await within(ADAPTER_SECONDS, found, unavailable("the browser did not answer"));
  if (!adapter) throw unavailable("the browser has no WebGPU adapter");
  return adapter;
}

/** A software adapter is slower than the CPU module. Not every browser flags one, so its name is read too. */
function isSoftware(adapter: GPUAdapter & { isFallbackAdapter?: boolean }): boolean {
  const { isFallbackAdapter, architecture, description } = adapter.info ?? {};
  return isFallbackAdapter || adapter.isFallbackAdapter || SOFTWARE.test(`${architecture} ${description}`);
}

/** Settles the device before any download, since each has its own wasm module. */
export async function chooseDevice(wanted: Device | "auto"): Promise<Device> {
  if (wanted === "cpu") return "cpu";
  if (wanted === "webgpu") return findAdapter().then(() => "webgpu");
  const adapter = await findAdapter().catch(() => undefined);
  return adapter && !isSoftware(adapter) ? "webgpu" : "cpu";
}
