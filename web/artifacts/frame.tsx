import { useEffect, useEffectEvent, useRef, useState } from "react";
import { write } from "../api/operations.ts";
import { toastError } from "../ui/toast.tsx";

/** The frame's own response sets the same sandbox. Neither has `allow-same-origin`, so its origin is opaque. */
const SANDBOX = "allow-scripts allow-forms allow-modals allow-downloads allow-popups allow-popups-to-escape-sandbox";
/** A page that saves on every frame must not use up its reader's calls. */
const SAVE_GAP_MS = 1000;

/** Saves the first state at once, and after that only the latest. It carries on when its page has closed. */
function createSaver(onIdle: () => void) {
  let waiting: { id: string; json: string } | undefined;
  let isUnsaved = false;
  let isRunning = false;
  const askBeforeLeaving = (event: Event) => isUnsaved && event.preventDefault();

  async function run() {
    isRunning = true;
    addEventListener("beforeunload", askBeforeLeaving);
    while (waiting) {
      const { id, json } = waiting;
      waiting = undefined;
      await write("PUT /artifacts/:id/state", { id, state: JSON.parse(json) }).catch((error) =>
        toastError(new Error(`The page's last change was not saved. ${error.message}`)),
      );
      isUnsaved = waiting !== undefined;
      await new Promise((resolve) => setTimeout(resolve, SAVE_GAP_MS));
    }
    removeEventListener("beforeunload", askBeforeLeaving);
    isRunning = false;
    onIdle();
  }
  return {
    isRunning: () => isRunning,
    save(id: string, json: string) {
      [waiting, isUnsaved] = [{ id, json }, true];
      if (!isRunning) void run();
    },
  };
}

interface FrameProps {
  html: string;
  state: unknown;
  saveTo: string | undefined;
}

/** Runs a member's HTML. It reaches nothing of the app but its own state, by messages. */
export function Frame({ html, state, saveTo }: FrameProps) {
  const frame = useRef<HTMLIFrameElement>(null);
  const stored = JSON.stringify(state ?? {});
  /** As the page last had it. */
  const shown = useRef(stored);
  const [savesEnded, setSavesEnded] = useState(0);
  const [saver] = useState(() => createSaver(() => setSavesEnded((count) => count + 1)));

  // An opaque origin has no name to address.
  const post = (message: object) => frame.current?.contentWindow?.postMessage(message, "*");
  const postState = () => post({ type: "artifact:state", data: JSON.parse(shown.current) });

  const onMessage = useEffectEvent(({ source, data: message }: MessageEvent) => {
    if (source !== frame.current?.contentWindow) return;
    if (message?.type === "artifact:ready") postState();
    if (message?.type !== "artifact:save") return;
    const json = JSON.stringify(message.data ?? {});
    if (json === shown.current) return;
    shown.current = json;
    if (saveTo) saver.save(saveTo, json);
  });
  useEffect(() => {
    addEventListener("message", onMessage);
    return () => removeEventListener("message", onMessage);
  }, []);

  // While it saves, what the server has is an echo of an earlier click.
  const follow = useEffectEvent((json: string, _savesEnded: number) => {
    if (saver.isRunning() || json === shown.current) return;
    shown.current = json;
    postState();
  });
  useEffect(() => follow(stored, savesEnded), [stored, savesEnded]);

  /** It loads first empty, and again once the HTML has been written into it. */
  function onLoad() {
    post({ type: "sandbox:run", html, data: JSON.parse(shown.current) });
    postState();
  }
  return (
    <iframe
      key={html}
      ref={frame}
      title="Preview"
      src="/chat/sandbox"
      sandbox={SANDBOX}
      onLoad={onLoad}
      className="min-h-0 w-full flex-1 bg-white scheme-light"
    />
  );
}
