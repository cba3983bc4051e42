// Outside React, so that uploads go on while other pages are shown.
import { useSyncExternalStore } from "react";
import { randomId } from "../api/random-id.ts";
import { upload } from "../api/upload.ts";
import { sizeInWords } from "./facts.tsx";

export interface Sending {
  /** Also its idempotency key, so that trying again cannot store it twice. */
  key: string;
  file: File;
  collections: string[];
  share: number;
  failure?: { text: string; canRetry: boolean };
  stop: AbortController;
}

let queue: readonly Sending[] = [];
let turn = Promise.resolve();
const listeners = new Set<() => void>();

function set(next: readonly Sending[]) {
  queue = next;
  for (const listener of listeners) listener();
}

const update = (key: string, change: Partial<Sending>) =>
  set(queue.map((each) => (each.key === key ? { ...each, ...change } : each)));

export function dismiss({ key, stop }: Sending): void {
  stop.abort();
  set(queue.filter((each) => each.key !== key));
}

/** One at a time: a browser has few connections to a host, and the page needs some. */
export function send(sending: Sending): void {
  const { key, file, collections, stop } = sending;
  const watching = { onProgress: (share: number) => update(key, { share }), signal: stop.signal };
  update(key, { share: 0, failure: undefined });
  turn = turn
    .then(() => upload("POST /files", file, { collections, idempotency_key: key }, watching))
    .then(
      () => dismiss(sending),
      (error: Error) => update(key, { failure: { text: error.message, canRetry: true } }),
    );
}

export function enqueue(files: Iterable<File>, collections: string[], maxBytes = Number.POSITIVE_INFINITY): void {
  for (const file of files) {
    const key = randomId();
    const sending = { key, file, collections, share: 0, stop: new AbortController() };
    set([...queue, sending]);
    if (file.size <= maxBytes) send(sending);
    else update(key, { failure: { text: `A file may be at most ${sizeInWords(maxBytes)}.`, canRetry: false } });
  }
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

export const useQueue = () => useSyncExternalStore(subscribe, () => queue);

addEventListener("beforeunload", (event) => {
  if (queue.some(({ failure }) => !failure)) event.preventDefault();
});
