import { memo, useEffect, useState } from "react";
import { Notice } from "../ui/notice.tsx";
import { Skeleton } from "../ui/states.tsx";
import type { Writing } from "./types.ts";

const TIME_LIMIT_MS = 15_000;

type Source = Omit<Writing, "title">;

/** Null if it cannot be had. The last one stays until the next is ready. */
function useRendering({ type, language, content }: Source) {
  const [html, setHtml] = useState<string | null>();
  useEffect(() => {
    const worker = new Worker(new URL("./render-worker.ts", import.meta.url));
    const timer = setTimeout(() => finish(null), TIME_LIMIT_MS);
    function stop() {
      clearTimeout(timer);
      worker.terminate();
    }
    function finish(rendered: string | null) {
      stop();
      setHtml(rendered);
    }
    worker.onmessage = ({ data }) => finish(data);
    worker.onerror = () => finish(null);
    worker.postMessage({ type, language, content });
    return stop;
  }, [type, language, content]);
  return html;
}

export const Plain = ({ children }: { children: string }) => <p className="document whitespace-pre-wrap">{children}</p>;

/** Markdown or code, just as a stranger's page has it. */
export const Written = memo((source: Source) => {
  const html = useRendering(source);
  if (html === undefined) return <Skeleton />;
  if (html === null) {
    return (
      <div className="space-y-4">
        <Notice tone="warn">This could not be formatted, so it is shown as it was written.</Notice>
        <Plain>{source.content}</Plain>
      </div>
    );
  }
  // biome-ignore lint/security/noDangerouslySetInnerHtml: the renderer escapes all that the author wrote
  return <div className={source.type === "code" ? "" : "document"} dangerouslySetInnerHTML={{ __html: html }} />;
});
