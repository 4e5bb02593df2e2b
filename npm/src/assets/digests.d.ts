// scripts/build-js.js writes this module.
declare const digests: Record<
  "relata.safetensors" | "relata-cpu.wasm" | "relata-webgpu.wasm",
  { size: number; sha256: string }
>;
export default digests;
