import { Eye, Sparkles, Users } from "lucide-react";
import { type MouseEvent, useEffect, useEffectEvent, useRef } from "react";
import { call } from "../api/client.ts";
import { write } from "../api/operations.ts";
import { useMe } from "../api/session.ts";
import { ComposerArea } from "../bus/conversations/composer.tsx";
import { useLog } from "../bus/conversations/log.ts";
import { useMarkRead } from "../bus/conversations/reading.ts";
import { Transcript } from "../bus/conversations/transcript.tsx";
import { Notice } from "../ui/notice.tsx";
import { Empty } from "../ui/states.tsx";
import type { ArtifactPanel } from "./artifact-panel.tsx";
import { type Chat, type ChatMessage, isTeamThread } from "./chat.ts";
import { ChatComposer, type Saying } from "./composer.tsx";
import { Extras, withoutCardLinks } from "./extras.tsx";

/** Opens the artifact of an answer to the reader's own message as it arrives, or if that is still unread. */
function useArrivals(chat: Chat, messages: ChatMessage[] | undefined, panel: ArtifactPanel | undefined) {
  const me = useMe().name;
  const seen = useRef(chat.last_seq - Number(chat.unread));
  const newest = messages && (messages.at(-1)?.seq ?? 0);
  const arrive = useEffectEvent((upTo: number) => {
    const mine = messages?.filter(({ from }) => from === me).map(({ message_id }) => message_id);
    const made = messages
      ?.filter(({ seq, in_reply_to }) => seq > seen.current && mine?.includes(in_reply_to ?? ""))
      .flatMap(({ attachments }) => attachments)
      .findLast(({ kind }) => kind === "artifact");
    seen.current = upTo;
    if (made) panel?.offer(made.id);
  });
  useEffect(() => {
    if (newest !== undefined) arrive(newest);
  }, [newest]);
}

interface ConversationProps {
  chat: Chat;
  /** Without one, an artifact opens on its own page. */
  panel?: ArtifactPanel;
  /** The `seq` of a message that a search found. */
  found?: number;
}

/** A chat's messages and its composer. It fills a flex column. */
export function Conversation({ chat, panel, found }: ConversationProps) {
  const { id, agent, members } = chat;
  const me = useMe().name;
  const isTeam = isTeamThread(chat);
  const isMember = members.includes(me);
  const log = useLog({ id, read: (page) => readBackTo(id, found, page), changedBy: ["chat.posted", "chat.rated"] });
  const messages = log.query.data?.messages;
  useMarkRead(chat.unread ? chat.last_seq : undefined, () => write("POST /chats/:id/read", { id }));
  useArrivals(chat, messages, panel);

  const send = (saying: Saying) => write("POST /chats/:id/messages", { id, artifact: panel?.id, ...saying });

  /** As a new message, so that the agent is reminded of the calls that its failed run had already made. */
  function askingAgain({ error, seq, in_reply_to }: ChatMessage) {
    if (!error || !isMember || seq !== chat.last_seq) return undefined;
    const asked = messages?.find(({ message_id, from }) => message_id === in_reply_to && from === me);
    return asked && (() => send({ text: asked.text, attachments: asked.attachments.map((file) => file.id) }));
  }

  function openInPanel(event: MouseEvent) {
    const href = (event.target as Element).closest("a")?.href ?? "";
    const [, origin, artifact] = /^(.*)\/chat\/artifacts\/(art_\w+)$/.exec(href) ?? [];
    if (!panel || !artifact || origin !== location.origin || event.metaKey || event.ctrlKey) return;
    event.preventDefault();
    panel.open(artifact);
  }

  return (
    <>
      <div onClickCapture={openInPanel} className="flex min-h-0 flex-1 flex-col">
        <Transcript
          log={log}
          marker={{ seq: found, label: "Found" }}
          answerTo={({ seq, from }) =>
            isMember &&
            seq === chat.last_seq &&
            from === agent &&
            ((text) => send({ text: isTeam ? `@${agent} ${text}` : text }))
          }
          adorn={(message) => ({
            text: withoutCardLinks(message),
            below: (
              <Extras message={message} mayRate={isMember && message.from === agent} tryAgain={askingAgain(message)} />
            ),
          })}
          opening={
            (isTeam || messages?.length === 0) && (
              <Empty icon={isTeam ? Users : Sparkles} title={isTeam ? "This is a team thread" : `Ask ${agent}`}>
                {isTeam && `Only those who were added are in it. Write @${agent} to get an answer.`}
              </Empty>
            )
          }
        />
      </div>
      {isMember ? (
        <ChatComposer
          draft={id}
          agent={agent}
          others={members.filter((name) => name !== me)}
          collections={chat.collections}
          onPick={(collections) => write("PATCH /chats/:id", { id, collections })}
          send={send}
        />
      ) : (
        <ComposerArea>
          <Notice icon={Eye}>You read this as an administrator. Only those in it can write.</Notice>
        </ComposerArea>
      )}
    </>
  );
}

/** A page, and as many before it as it takes to hold the message that was looked for. */
async function readBackTo(id: string, seq: number | undefined, page: { before?: number; limit: number }) {
  let { messages, older } = await call("GET /chats/:id/messages", { id, ...page });
  while (seq !== undefined && older && (messages[0]?.seq ?? 0) > seq) {
    const earlier = await call("GET /chats/:id/messages", { id, before: messages[0]?.seq, limit: 100 });
    [messages, older] = [[...earlier.messages, ...messages], earlier.older];
  }
  return { messages, older };
}
