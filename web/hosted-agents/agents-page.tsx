import { useNavigate } from "@tanstack/react-router";
import { BotMessageSquare, Plus } from "lucide-react";
import { write } from "../api/operations.ts";
import { NoModel, useHostedAgents } from "../runs/no-model.tsx";
import { Avatar } from "../ui/avatar.tsx";
import { Badge } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { NameField } from "../ui/fields.tsx";
import { Form, type Values } from "../ui/form.tsx";
import { List, Row } from "../ui/list.tsx";
import { Page } from "../ui/page.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { plural } from "../ui/words.ts";
import { PurposeFields } from "./agent-form.tsx";

export default function HostedAgentsPage() {
  const read = useHostedAgents();
  const empty = (
    <Empty icon={BotMessageSquare} title="No hosted agents yet">
      A hosted agent is a member that runs on this server's model. Anyone can mail it, mention it or give it a task.
    </Empty>
  );
  return (
    <Page title="Hosted agents" actions={<NewAgent />}>
      <NoModel />
      <Loaded query={{ ...read, data: read.data?.agents }} empty={empty}>
        {(agents) => (
          <List>
            {agents.map(({ name, description, instructions, tools, paused }) => (
              <Row
                key={name}
                to={`/hosted-agents/${name}`}
                lead={<Avatar name={name} />}
                title={name}
                detail={description || instructions}
              >
                {paused && <Badge tone="warn">Paused</Badge>}
                {tools ? plural(tools.length, "tool") : "All tools"}
              </Row>
            ))}
          </List>
        )}
      </Loaded>
    </Page>
  );
}

function NewAgent() {
  const navigate = useNavigate();
  async function create({ text }: Values) {
    const { name } = await write("POST /hosted-agents", {
      name: text("name"),
      description: text("description"),
      instructions: text("instructions"),
    });
    await navigate({ to: `/hosted-agents/${name}` });
  }
  const trigger = (
    <Button look="primary" icon={Plus}>
      New agent
    </Button>
  );
  return (
    <Dialog title="New hosted agent" trigger={trigger}>
      {(close) => (
        <Form submit="Create" action={create} onCancel={close}>
          <NameField />
          <PurposeFields />
        </Form>
      )}
    </Dialog>
  );
}
