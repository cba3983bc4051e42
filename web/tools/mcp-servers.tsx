import { Plus } from "lucide-react";
import type { Output } from "../api/client.ts";
import { SLOW_CALL_MS, useRead, write } from "../api/operations.ts";
import { Badge } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { Confirm, Dialog } from "../ui/dialog.tsx";
import { NameField, Select, TextField } from "../ui/fields.tsx";
import { Form, type Values } from "../ui/form.tsx";
import { Facts, List, Row } from "../ui/list.tsx";
import { Notice } from "../ui/notice.tsx";
import { Section } from "../ui/page.tsx";
import { EmptyRow, Loaded } from "../ui/states.tsx";
import { toast } from "../ui/toast.tsx";
import { plural } from "../ui/words.ts";
import { POLICIES, type Policy } from "./policies.ts";

type Server = Output<"GET /mcp-servers">["servers"][number];

const announce = ({ label, tools }: Server) => toast(`${label} has ${plural(tools.length, "tool")}.`);

export function McpServers() {
  const read = useRead("GET /mcp-servers", {}, { changedBy: ["mcp_server"] });
  const servers = read.data?.servers;
  const add = (
    <Dialog title="Connect an MCP server" trigger={<Button icon={Plus}>Connect a server</Button>}>
      {(close) => <ServerForm taken={servers?.map(({ label }) => label)} close={close} />}
    </Dialog>
  );
  const empty = <EmptyRow>Connect one here, and hosted agents and your own agents get its tools.</EmptyRow>;
  return (
    <Section title="MCP servers" aside={add}>
      <Loaded query={{ ...read, data: servers }} empty={empty}>
        {(all) => (
          <List>
            {all.map((server) => (
              <ServerRow key={server.label} server={server} />
            ))}
          </List>
        )}
      </Loaded>
    </Section>
  );
}

function ServerRow({ server }: { server: Server }) {
  const { label, host, tools, policy, error } = server;
  const title = (
    <span className="flex flex-wrap items-center gap-x-2">
      <span className="font-mono text-[13px]">{label}</span>
      {policy !== "on" && <Badge tone="warn">{POLICIES[policy]}</Badge>}
      {error && <Badge tone="bad">Not answering</Badge>}
    </span>
  );
  return (
    <Row
      title={title}
      detail={
        <Facts>
          <span>{host}</span>
          <span>{plural(tools.length, "tool")}</span>
        </Facts>
      }
    >
      <Button
        label={`Refresh ${label}`}
        action={() => write("PUT /mcp-servers/:label", { label }, SLOW_CALL_MS).then(announce)}
      >
        Refresh
      </Button>
      <Dialog title={label} trigger={<Button label={`Edit ${label}`}>Edit</Button>}>
        {(close) => <ServerForm server={server} close={close} />}
      </Dialog>
    </Row>
  );
}

function ServerForm({ server, taken, close }: { server?: Server; taken?: string[]; close(): void }) {
  async function save({ text }: Values) {
    const label = server?.label ?? text("name").trim().toLowerCase();
    if (taken?.includes(label))
      throw new Error(`There is already a server named ${label}. Edit it, or choose another name.`);
    const address = { url: text("url"), token: text("token"), token_header: text("token_header") };
    announce(
      await write("PUT /mcp-servers/:label", { label, ...address, policy: text("policy") as Policy }, SLOW_CALL_MS),
    );
    close();
  }
  const remove = server && (
    <Confirm
      verb="Remove"
      what={server.label}
      action={() => write("DELETE /mcp-servers/:label", { label: server.label }).then(close)}
    >
      Its tools go, and its token is forgotten.
    </Confirm>
  );
  return (
    <Form submit={server ? "Save" : "Connect"} action={save} onCancel={close} beside={remove}>
      {server?.error && <Notice tone="bad">{server.error}</Notice>}
      {!server && <NameField hint="Its tools are called name__tool." maxLength={24} />}
      <TextField
        label="URL"
        name="url"
        type="url"
        placeholder={server ? undefined : "https://mcp.example.com/mcp"}
        hint={
          server
            ? `Leave it empty to keep the one at ${server.host}.`
            : "Its Streamable HTTP endpoint. Only its host is shown again."
        }
        required={!server}
      />
      <TextField
        label="Token"
        name="token"
        type="password"
        autoComplete="new-password"
        hint={
          server?.has_token
            ? "Leave it empty to keep the one that is stored."
            : "If it needs one. It is never shown again."
        }
      />
      <TextField
        label="Header for the token"
        name="token_header"
        placeholder="Authorization: Bearer"
        defaultValue={server?.token_header ?? ""}
        spellCheck={false}
      />
      <Select
        label="Its tools"
        name="policy"
        hint="Also those that it adds later. A tool's own policy comes first."
        options={Object.entries(POLICIES)}
        defaultValue={server?.policy}
      />
    </Form>
  );
}
