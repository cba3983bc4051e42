import type { Source } from "#kernel/markdown/document";
import { inThread, type Log } from "#runtime";
import type { Artifact } from "#workspace/artifacts";

const CACHED_RENDERINGS = 32;

/** Least recently used first. */
const renderings = new Map<string, Promise<string | undefined>>();

/** Markdown or code as HTML, once for each version. Undefined for a text that is beyond the parser. */
export function renderArtifact({ id, version, data, body }: Artifact, log: Log): Promise<string | undefined> {
  const key = `${id} ${version}`;
  let rendering = renderings.get(key);
  if (!rendering) {
    rendering = inThread("render-worker.js", { ...data, content: body } satisfies Source).catch(
      (err) => void log.warn({ err, artifact: id }, "cannot render an artifact; it is shown as text"),
    );
  }
  renderings.delete(key);
  renderings.set(key, rendering);
  for (const stale of [...renderings.keys()].slice(0, -CACHED_RENDERINGS)) renderings.delete(stale);
  return rendering;
}
