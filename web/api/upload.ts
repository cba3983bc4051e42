import { refreshAll } from "./cache.ts";
import { API, ApiError, type Input, type Output, type Route } from "./client.ts";

interface Watching {
  /** From 0 to 1. */
  onProgress?(share: number): void;
  signal?: AbortSignal;
}

/** Sends a file to an operation that takes an upload. Unlike `fetch`, this can tell how far it has come. */
export async function upload<R extends Extract<Route, `POST ${string}`>>(
  route: R,
  file: File,
  input: Input<R>,
  { onProgress, signal }: Watching = {},
): Promise<Output<R>> {
  const form = new FormData();
  for (const [name, value] of Object.entries(input)) {
    if (value !== undefined) form.set(name, typeof value === "string" ? value : JSON.stringify(value));
  }
  form.set("file", file);
  const path = route.slice("POST ".length).replace(/:(\w+)/g, (_, name) => encodeURIComponent(String(form.get(name))));

  signal?.throwIfAborted();
  const request = Object.assign(new XMLHttpRequest(), { responseType: "json" });
  await new Promise((end) => {
    request.onloadend = end;
    request.upload.onprogress = ({ loaded, total }) => onProgress?.(loaded / total);
    signal?.addEventListener("abort", () => request.abort());
    request.open("POST", API + path);
    request.send(form);
  });
  signal?.throwIfAborted();

  const { status, response } = request;
  if (response?.detail && status >= 400) throw new ApiError(response.error, response.detail);
  if (status === 413) throw new ApiError("too_long", "A proxy in front of the server refuses a file of this size.");
  if (!response || status >= 400) throw new ApiError("unreachable", "The upload did not get through. Try again.");
  await refreshAll();
  return response;
}
