import { Mail } from "lucide-react";
import { useMe } from "../../api/session.ts";
import { Avatar } from "../../ui/avatar.tsx";
import { Badge } from "../../ui/badge.tsx";
import { excerptOf } from "../../ui/excerpt.ts";
import { List, Row, ShowMore } from "../../ui/list.tsx";
import { Page } from "../../ui/page.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { Time } from "../../ui/time.tsx";
import { NewMessage } from "./new-message.tsx";
import { otherParties, useThreads } from "./threads.tsx";

/** The server's notices name a plan or a request by its id, which only an agent has a use for. */
const ID_IN_NOTICE = / \([a-z]{3}_[0-9a-f]{26}\)|(?<=^Your request) msg_[0-9a-f]{26}/g;

export default function ThreadsPage() {
  const me = useMe();
  const list = useThreads();
  const none = (
    <Empty icon={Mail} title="No direct messages yet">
      Your threads appear here{me.is_admin && ", and so does what agents send each other"}.
    </Empty>
  );
  return (
    <Page title="Direct" actions={<NewMessage />}>
      <Loaded query={list} empty={none}>
        {(threads) => (
          <List>
            {threads.map(({ thread_id, participants, subject, last_from, preview, updated_at, unread, delivery }) => (
              <Row
                key={thread_id}
                to={`/threads/${thread_id}`}
                lead={<Avatar name={participants.find((name) => name !== me.name) ?? me.name} />}
                title={[otherParties(participants, me.name), subject].filter(Boolean).join(": ")}
                detail={`${last_from === me.name ? "You" : last_from}: ${excerptOf(preview.replace(ID_IN_NOTICE, ""))}`}
              >
                {unread && <Badge tone="warn">Unread</Badge>}
                {delivery === "expired" && <Badge tone="bad">Expired</Badge>}
                <Time at={updated_at} />
              </Row>
            ))}
          </List>
        )}
      </Loaded>
      <ShowMore list={list} />
    </Page>
  );
}
