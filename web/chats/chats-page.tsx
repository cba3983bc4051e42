import { Plus, Sparkles, ThumbsUp, Users } from "lucide-react";
import { useList } from "../api/operations.ts";
import { useMe } from "../api/session.ts";
import { NoModel } from "../runs/no-model.tsx";
import { Avatar } from "../ui/avatar.tsx";
import { Badge } from "../ui/badge.tsx";
import { ButtonLink } from "../ui/button.tsx";
import { List, Row, ShowMore } from "../ui/list.tsx";
import { Page } from "../ui/page.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { Time } from "../ui/time.tsx";
import { isTeamThread } from "./chat.ts";
import { NewTeamThread } from "./people.tsx";

export default function ChatsPage() {
  const me = useMe();
  const list = useList(
    "GET /chats",
    { limit: 50 },
    {
      rows: (page) => page.chats,
      next: (page) => page.more && { before: page.chats.at(-1)?.last_seq },
      changedBy: ["chat"],
    },
  );
  const actions = (
    <>
      {me.is_admin && <ButtonLink look="quiet" to="/chats/ratings" icon={ThumbsUp} label="Ratings" />}
      <NewTeamThread />
      <ButtonLink look="primary" to="/chats/new" icon={Plus}>
        New chat
      </ButtonLink>
    </>
  );
  const none = (
    <Empty icon={Sparkles} title="No chats yet">
      Ask the assistant about your workspace, or have it write something. Add people to make a team thread.
    </Empty>
  );
  return (
    <Page title="Chat" actions={actions}>
      <NoModel />
      <Loaded query={list} empty={none}>
        {(chats) => (
          <List>
            {chats.map((chat) => (
              <Row
                key={chat.id}
                to={`/chats/${chat.id}`}
                lead={<Avatar name={chat.agent} />}
                title={chat.title}
                detail={`With ${[...chat.members.filter((name) => name !== me.name), chat.agent].join(", ")}`}
              >
                {isTeamThread(chat) && <Badge icon={Users}>Team</Badge>}
                {chat.unread && <Badge tone="warn">Unread</Badge>}
                <Time at={chat.updated_at} />
              </Row>
            ))}
          </List>
        )}
      </Loaded>
      <ShowMore list={list} />
    </Page>
  );
}
