// Checks on what callers pass, for the mistakes that only JavaScript allows. The rows' meaning is checked in Rust.

import { messageOf, RelataError } from "./errors.js";

/** Deeper values would overflow the stack on their way into wasm. */
const DEPTH = 64;

function describe(value: unknown): string {
  if (Array.isArray(value)) return "an array";
  if (typeof value === "function") return "a function";
  if (typeof value === "string") return JSON.stringify(value.slice(0, 80));
  return isObject(value) ? "an object" : String(value);
}

export function isObject(value: unknown): boolean {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function wrong(what: string, expected: string, found: unknown): RelataError {
  return new RelataError("invalid_value", `${what} should be ${expected}, but is ${describe(found)}`);
}

export function checkType(what: string, value: unknown, type: "boolean" | "number" | "function"): void {
  if (value !== undefined && typeof value !== type) throw wrong(what, `a ${type}`, value);
}

export function checkOptions(options: { signal?: AbortSignal }): void {
  if (!isObject(options)) throw wrong("the options", "an object", options);
  const { signal } = options;
  if (signal !== undefined && typeof signal?.throwIfAborted !== "function") {
    throw wrong('"signal"', "an AbortSignal", signal);
  }
}

export function checkArray(what: string, value: unknown): void {
  if (!Array.isArray(value)) throw wrong(what, "an array", value);
}

function isDeeper(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth === 0 || Object.values(value).some((inner) => isDeeper(inner, depth - 1));
}

/** A copy as JSON would have it: no cycles, no `undefined`, and safe from the caller's later changes. */
export function plain(what: string, value: unknown): unknown {
  let copy: unknown;
  try {
    const json = JSON.stringify(value, (_, inner) => (inner instanceof Map ? Object.fromEntries(inner) : inner));
    copy = JSON.parse(json ?? "null");
  } catch (cause) {
    throw new RelataError("invalid_value", `${what} cannot be written as JSON: ${messageOf(cause)}`, { cause });
  }
  if (isDeeper(copy, DEPTH)) {
    throw new RelataError("limit_exceeded", `${what} is over the limit of ${DEPTH} levels of nesting`);
  }
  return copy;
}

export function plainArray(what: string, rows: readonly unknown[]): unknown[] {
  checkArray(what, rows);
  return Array.from(rows, (row, index) => plain(`row ${index + 1}`, row));
}

export function toBytes(what: string, value: unknown, expected = "a Uint8Array or an ArrayBuffer"): Uint8Array {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  throw wrong(what, expected, value);
}
