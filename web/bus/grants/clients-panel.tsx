import { Pencil, Plus } from "lucide-react";
import type { Output } from "../../api/client.ts";
import { useRead, write } from "../../api/operations.ts";
import type { Agent } from "../../feature.ts";
import { Button } from "../../ui/button.tsx";
import { Confirm, Dialog } from "../../ui/dialog.tsx";
import { Checkboxes, NameField, TextArea } from "../../ui/fields.tsx";
import { Form, type Values } from "../../ui/form.tsx";
import { List, Row } from "../../ui/list.tsx";
import { Panel } from "../../ui/page.tsx";
import { plural } from "../../ui/words.ts";
import { useOAuthAgents } from "./reads.ts";

type Client = Output<"GET /oauth-clients">["clients"][number];

export default function ClientsPanel({ agent }: { agent: Agent }) {
  const clients = useRead("GET /oauth-clients", {}).data?.clients ?? [];
  if (!useOAuthAgents().includes(agent.name)) return null;
  return (
    <Panel
      title="Static clients"
      about="For a platform that cannot register itself. All agents share this list, and a client may act as each agent that it names."
    >
      <List isBare>
        {clients.map((client) => (
          <ClientRow key={client.client_id} client={client} />
        ))}
      </List>
      <Dialog title="New static client" trigger={<Button icon={Plus}>New client</Button>}>
        {(close) => <ClientForm client={{ agents: [agent.name], redirect_uris: [] }} close={close} />}
      </Dialog>
    </Panel>
  );
}

function ClientRow({ client }: { client: Client }) {
  const { client_id, agents, redirect_uris, built_in } = client;
  const remove = () => write("DELETE /oauth-clients/:client_id", { client_id });
  return (
    <Row
      title={built_in ? `${client_id} (built in)` : client_id}
      detail={`For ${agents.join(", ") || "no agent"}, with ${plural(redirect_uris.length, "redirect URI")}`}
    >
      <Dialog title={`Edit ${client_id}`} trigger={<Button look="quiet" icon={Pencil} label={`Edit ${client_id}`} />}>
        {(close) => <ClientForm client={client} close={close} />}
      </Dialog>
      {!built_in && (
        <Confirm verb="Remove" what={`the client ${client_id}`} action={remove}>
          Every connection that was made with it ends at once.
        </Confirm>
      )}
    </Row>
  );
}

interface ClientFormProps {
  client: Pick<Client, "agents" | "redirect_uris"> & Partial<Client>;
  close(): void;
}

function ClientForm({ client: { client_id, agents, redirect_uris }, close }: ClientFormProps) {
  async function save({ text, ticked }: Values) {
    await write("PUT /oauth-clients/:client_id", {
      client_id: client_id ?? text("name"),
      redirect_uris: text("redirects").split(/\s+/).filter(Boolean),
      agents: ticked("agents"),
    });
    close();
  }
  return (
    <Form submit="Save client" onCancel={close} action={save}>
      {!client_id && <NameField label="Client ID" />}
      <TextArea
        label="Redirect URIs"
        name="redirects"
        hint="One on each line."
        defaultValue={redirect_uris.join("\n")}
      />
      <Checkboxes label="Agents" name="agents" options={useOAuthAgents()} ticked={agents} />
    </Form>
  );
}
