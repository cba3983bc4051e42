import { Navigate } from "@tanstack/react-router";
import { History } from "lucide-react";
import { call } from "../../api/client.ts";
import { useRead } from "../../api/operations.ts";
import { ButtonLink } from "../../ui/button.tsx";
import { Notice } from "../../ui/notice.tsx";
import { Page, PageHeader } from "../../ui/page.tsx";
import { Loaded } from "../../ui/states.tsx";
import { ComposerArea } from "./composer.tsx";
import { type Message, useLog } from "./log.ts";
import { Transcript } from "./transcript.tsx";

const FOLLOWING = 20;

/** One message among those around it, however long ago that was. */
export default function MessagePage({ id }: { id: string }) {
  const query = useRead("GET /messages/:message_id", { message_id: id }, { changedBy: [] });
  if (query.data?.room?.startsWith("chat:"))
    return <Navigate to={`/chats/${query.data.thread_id}`} search={{ at: query.data.seq }} replace />;
  if (query.data) return <InContext {...query.data} />;
  return (
    <Page title="Message">
      <Loaded query={query}>{() => null}</Loaded>
    </Page>
  );
}

function InContext({ message_id, seq, thread_id, room, from, to }: Message) {
  const end = async () =>
    (await call("GET /threads/:thread_id", { thread_id, since: seq, limit: FOLLOWING })).cursor + 1;
  const log = useLog({
    id: message_id,
    read: async ({ before, limit }) =>
      call("GET /threads/:thread_id/messages", { thread_id, before: before ?? (await end()), limit }),
    changedBy: [],
  });
  const latest = <ButtonLink to={room ? `/rooms/${room}` : `/threads/${thread_id}`}>Go to the latest</ButtonLink>;
  return (
    <>
      <PageHeader title={room ? `#${room}` : `${from} and ${to}`} />
      <Transcript log={log} marker={{ seq, label: "Found" }} opening={null} answerTo={() => false} />
      <ComposerArea>
        <Notice icon={History} action={latest}>
          This is the conversation around one message.
        </Notice>
      </ComposerArea>
    </>
  );
}
