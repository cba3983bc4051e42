import { Sparkles } from "lucide-react";
import { type PropsWithChildren, useState } from "react";
import { write } from "../api/operations.ts";
import { Empty } from "../ui/states.tsx";
import { ASSISTANT } from "./chat.ts";
import { ChatComposer, type Saying } from "./composer.tsx";

interface OpeningProps {
  agent?: string;
  /** What the whole chat is about. */
  item?: string;
  artifact?: string;
  collections?: string[];
  onStarted?(id: string): unknown;
}

/** A chat before its first message, which is what creates it. */
export function Opening({
  agent = ASSISTANT,
  item,
  artifact,
  onStarted,
  children,
  ...given
}: PropsWithChildren<OpeningProps>) {
  const [collections, setCollections] = useState(given.collections ?? []);
  async function start(saying: Saying) {
    const chat = await write("POST /chats", { ...saying, agent, item, artifact, collections });
    await onStarted?.(chat.id);
    return chat;
  }
  return (
    <>
      <div className="flex min-h-0 flex-1 flex-col justify-center overflow-clip">
        <Empty icon={Sparkles} title={`Ask ${agent}`}>
          {children}
        </Empty>
      </div>
      <ChatComposer
        draft={`new chat ${item ?? ""}`}
        agent={agent}
        collections={collections}
        onPick={setCollections}
        send={start}
      />
    </>
  );
}
