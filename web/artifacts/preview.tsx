import { Scroller } from "../ui/page.tsx";
import { Frame } from "./frame.tsx";
import type { Writing } from "./types.ts";
import { Plain, Written } from "./written.tsx";
import "./document.css";

interface PreviewProps {
  writing: Writing;
  state?: unknown;
  /** The artifact that keeps what an interactive page saves. Without it, nothing is kept. */
  saveTo?: string;
}

/** A text as its reader sees it. It fills a flex column. */
export function Preview({ writing: { type, language, content }, state, saveTo }: PreviewProps) {
  if (type === "html") return <Frame html={content} state={state} saveTo={saveTo} />;
  return (
    <Scroller label="Preview" className="min-h-0 flex-1 overflow-y-auto p-4 md:p-6">
      {type === "text" ? <Plain>{content}</Plain> : <Written key={type} {...{ type, language, content }} />}
    </Scroller>
  );
}
