import { Navigate } from "@tanstack/react-router";
import { Eye, Mail } from "lucide-react";
import { call, type Output } from "../../api/client.ts";
import { useRead, write } from "../../api/operations.ts";
import { useMe } from "../../api/session.ts";
import { Notice } from "../../ui/notice.tsx";
import { Page, PageHeader } from "../../ui/page.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { Composer, ComposerArea, type Outgoing } from "../conversations/composer.tsx";
import { type Message, useLog } from "../conversations/log.ts";
import { useMarkRead } from "../conversations/reading.ts";
import { Transcript } from "../conversations/transcript.tsx";
import { MemberAvatar } from "../members/presence.tsx";
import { useOthers } from "../members/roster.ts";
import { otherParties } from "./threads.tsx";

const parent = { label: "Direct", to: "/threads" };
/** An agent's reading its mail makes no event. */
const SEEN_CHECK_MS = 4000;

export default function ThreadPage({ id }: { id: string }) {
  const query = useRead("GET /threads/:thread_id", { thread_id: id, limit: 1 }, { changedBy: [] });
  const thread = query.data?.thread;
  if (thread?.room?.startsWith("chat:")) return <Navigate to={`/chats/${thread.thread_id}`} replace />;
  if (thread) return thread.room ? <Navigate to={`/rooms/${thread.room}`} replace /> : <OpenThread {...thread} />;
  return (
    <Page title="Thread" parent={parent}>
      <Loaded query={query}>{() => null}</Loaded>
    </Page>
  );
}

function OpenThread({ thread_id, participants, subject }: Output<"GET /threads/:thread_id">["thread"]) {
  const me = useMe().name;
  const names = useOthers();
  const others = otherParties(participants, me);
  const log = useLog({
    id: thread_id,
    read: (page) => call("GET /threads/:thread_id/messages", { thread_id, ...page }),
    changedBy: ["message", "wake"],
    everyMs: SEEN_CHECK_MS,
  });
  const messages = log.query.data?.messages ?? [];
  const unseen = messages.findLast(({ to, seen_at }) => to === me && seen_at === null);
  useMarkRead(unseen?.seq, () => write("POST /threads/:thread_id/seen", { thread_id }));

  const awaitsMe = ({ to, delivery }: Message) =>
    to === me && !["replied", "acked", "expired"].includes(delivery ?? "");
  const replyTo = ({ message_id }: Message, message: Outgoing) => write("POST /reply", { message_id, ...message });
  const asked = messages.findLast((message) => message.kind === "request" && awaitsMe(message));
  const send = (message: Outgoing) =>
    asked ? replyTo(asked, message) : write("POST /send", { to: others, thread_id, ...message });

  const faces = [...new Set(participants)].map((name) => <MemberAvatar key={name} name={name} size="small" />);
  return (
    <>
      <PageHeader title={subject ?? others} parent={parent} actions={faces} />
      <Transcript
        log={log}
        answerTo={(message) => awaitsMe(message) && ((text) => replyTo(message, { text }))}
        opening={
          <Empty icon={Mail} title={participants.join(" and ")}>
            Only these two, and administrators, can read this thread.
          </Empty>
        }
      />
      <ComposerArea>
        {participants.includes(me) ? (
          <Composer
            conversation={thread_id}
            label={`${asked ? "Reply to" : "Message"} ${others}`}
            names={names}
            send={send}
          />
        ) : (
          <Notice icon={Eye}>You are reading along as an administrator. That marks nothing as seen.</Notice>
        )}
      </ComposerArea>
    </>
  );
}
