import { Paperclip } from "lucide-react";
import { useRef, useState } from "react";
import { upload } from "../api/upload.ts";
import { sizeInWords } from "../files/facts.tsx";
import { Notice } from "../ui/notice.tsx";
import { useLimits } from "./chat.ts";
import { Chip } from "./chip.tsx";

const MAX_FILES = 10;

interface Pending {
  stop: AbortController;
  key: number;
  name: string;
  share: number;
}

/** The files for the next message. They upload at once, and like its text they outlast a reload. */
export function useAttachments(draft: string, isTeam: boolean) {
  const storage = `attachments ${draft}`;
  const stored = (): { id: string; name: string }[] => JSON.parse(sessionStorage.getItem(storage) ?? "[]");
  const [ready, setReady] = useState(stored);
  const [pending, setPending] = useState<Pending[]>([]);
  const [problems, setProblems] = useState<string[]>([]);
  const maxBytes = useLimits()?.max_upload_bytes ?? Number.POSITIVE_INFINITY;
  const queue = useRef({ turn: Promise.resolve(), keys: 0 }).current;

  function keep(files: typeof ready) {
    sessionStorage.setItem(storage, JSON.stringify(files));
    setReady(files);
  }
  const refuse = ({ name }: File, why: string) => setProblems((all) => [...all, `${name} was not attached. ${why}`]);

  async function send(file: File, { key, stop: { signal } }: Pending) {
    const onProgress = (share: number) =>
      setPending((all) => all.map((each) => (each.key === key ? { ...each, share } : each)));
    try {
      const { id, name } = await upload(
        "POST /files",
        file,
        { visibility: isTeam ? "workspace" : "private" },
        { onProgress, signal },
      );
      keep([...stored(), { id, name }]);
    } catch (error) {
      if (!signal.aborted) refuse(file, (error as Error).message);
    }
    setPending((all) => all.filter((each) => each.key !== key));
  }

  function add(files: Iterable<File>) {
    setProblems([]);
    let count = ready.length + pending.length;
    for (const file of files) {
      if (file.size > maxBytes) refuse(file, `A file may be at most ${sizeInWords(maxBytes)}.`);
      else if (++count > MAX_FILES) refuse(file, `A message takes ${MAX_FILES} files.`);
      else {
        const entry = { key: queue.keys++, name: file.name, share: 0, stop: new AbortController() };
        setPending((all) => [...all, entry]);
        // One at a time: a browser has few connections to a host, and the page needs some.
        queue.turn = queue.turn.then(() => send(file, entry));
      }
    }
  }

  function forget(ids: string[]) {
    setProblems([]);
    keep(stored().filter(({ id }) => !ids.includes(id)));
  }
  return { ready, pending, problems, add, forget, ids: ready.map(({ id }) => id), areReady: pending.length === 0 };
}

export function Attached({ attachments }: { attachments: ReturnType<typeof useAttachments> }) {
  const { ready, pending, problems, forget } = attachments;
  return (
    <>
      {problems.length > 0 && <Notice tone="bad">{problems.join(" ")}</Notice>}
      <div className="flex flex-wrap gap-1.5 empty:hidden">
        {ready.map(({ id, name }) => (
          <Chip key={id} icon={Paperclip} name={name} onRemove={() => forget([id])} />
        ))}
        {pending.map(({ key, name, share, stop }) => (
          <Chip key={key} icon={Paperclip} name={name} onRemove={() => stop.abort()}>
            {Math.round(share * 100)}%
          </Chip>
        ))}
      </div>
    </>
  );
}
