import { Maximize2, Plus, X } from "lucide-react";
import { useState } from "react";
import { useRead } from "../api/operations.ts";
import { Button, ButtonLink } from "../ui/button.tsx";
import { SidePanel } from "../ui/split.tsx";
import { Loaded } from "../ui/states.tsx";
import { Conversation } from "./conversation.tsx";
import { Opening } from "./opening.tsx";

/** The reader's latest chat about an item. It is in their list of chats too. */
export default function ItemChat({ item, onClose }: { item: { id: string; kind: string }; onClose(): void }) {
  const read = useRead("GET /chats", { item: item.id, limit: 1 }, { changedBy: ["chat"] });
  const [setAside, putAside] = useState<string>();
  const chat = read.data?.chats.find(({ id }) => id !== setAside);
  const isCollection = item.kind === "collection";
  const actions = (
    <>
      {chat && (
        <>
          <Button look="quiet" icon={Plus} label="New chat" onPress={() => putAside(chat.id)} />
          <ButtonLink look="quiet" to={`/chats/${chat.id}`} icon={Maximize2} label="Open its page" />
        </>
      )}
      <Button look="quiet" icon={X} label="Close the chat" onPress={onClose} />
    </>
  );
  return (
    <SidePanel label="Chat" title={chat?.title ?? "Chat"} actions={actions}>
      <Loaded query={read}>
        {() =>
          chat ? (
            <Conversation key={chat.id} chat={chat} />
          ) : (
            <Opening item={item.id} collections={isCollection ? [item.id] : []}>
              {isCollection
                ? "It reads this collection, and files what it makes here."
                : "It reads this wall, and can add cards to it."}
            </Opening>
          )
        }
      </Loaded>
    </SidePanel>
  );
}
