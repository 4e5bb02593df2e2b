/** A failure. `code` is for programs, and the message for people. */
export class RelataError extends Error {
  override name = "RelataError";
  readonly code: string;

  constructor(code: string, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The bindings throw plain errors with a `code`. Anything else is a fault of ours. */
export function asRelataError(error: unknown): RelataError {
  if (error instanceof RelataError) return error;
  const coded = error instanceof Error && "code" in error && typeof error.code === "string";
  return new RelataError(coded ? String(error.code) : "crashed", messageOf(error), { cause: error });
}
