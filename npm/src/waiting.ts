/** Settles as `promise` does, unless `signal` aborts first. Unlike `Promise.race`, it leaves nothing on the signal. */
export function until<T>(promise: Promise<T>, signal?: AbortSignal): Promise<T> {
  if (!signal) return promise;
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** Settles as `promise` does, or rejects with `late` when the time is up. */
export async function within<T>(seconds: number, promise: Promise<T>, late: Error): Promise<T> {
  const clock = new AbortController();
  const timer = setTimeout(() => clock.abort(late), seconds * 1000);
  return until(promise, clock.signal).finally(() => clearTimeout(timer));
}

/** Lets timers and input run. A message is used because a hidden tab's timers are slowed to one a second. */
export function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}
