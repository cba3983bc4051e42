import { useMutation } from "@tanstack/react-query";
import { SearchX } from "lucide-react";
import { useState } from "react";
import type { Output } from "../api/client.ts";
import { useRead, write } from "../api/operations.ts";
import { useMe } from "../api/session.ts";
import { Select, TextField } from "../ui/fields.tsx";
import { List, Row } from "../ui/list.tsx";
import { Page, Section } from "../ui/page.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { toastError } from "../ui/toast.tsx";
import { Functions } from "./forge/functions.tsx";
import { HttpTools } from "./http-tools.tsx";
import { McpServers } from "./mcp-servers.tsx";
import { POLICIES } from "./policies.ts";

type Tool = Output<"GET /tools">["tools"][number];

export default function ToolsPage() {
  const { is_admin } = useMe();
  const [q, setQ] = useState("");
  const read = useRead("GET /tools", { q }, { changedBy: ["tool", "mcp_server"], keepPrevious: true });
  const empty = (
    <Empty icon={SearchX} title="No tool matches">
      Try part of its name.
    </Empty>
  );
  return (
    <Page title="Tools">
      {is_admin && <McpServers />}
      {is_admin && <HttpTools />}
      {is_admin && <Functions />}
      <Section title="All tools">
        <div className="space-y-3">
          <p className="text-muted">
            A tool that asks first waits in Needs you with its exact arguments. A policy binds hosted agents and every
            key, except that a key always keeps the bus's own tools.
          </p>
          <TextField
            label="Find a tool"
            hideLabel
            placeholder="Find a tool…"
            maxLength={100}
            value={q}
            onChange={({ target }) => setQ(target.value)}
          />
          <Loaded query={{ ...read, data: read.data?.tools }} empty={empty}>
            {(tools) => (
              <List>
                {tools.map((tool) => (
                  <Row
                    key={tool.name}
                    title={<span className="font-mono text-[13px] wrap-anywhere">{tool.name}</span>}
                    detail={tool.summary}
                  >
                    {is_admin ? <PolicyChoice tool={tool} /> : POLICIES[tool.policy]}
                  </Row>
                ))}
              </List>
            )}
          </Loaded>
        </div>
      </Section>
    </Page>
  );
}

function PolicyChoice({ tool: { name, policy } }: { tool: Tool }) {
  const { mutate, isPending, variables } = useMutation({
    mutationFn: (chosen: Tool["policy"]) => write("PUT /tools/:name/policy", { name, policy: chosen }),
    onError: toastError,
  });
  return (
    <Select
      label={`Policy of ${name}`}
      hideLabel
      options={Object.entries(POLICIES)}
      value={isPending ? variables : policy}
      onChange={({ target }) => mutate(target.value as Tool["policy"])}
    />
  );
}
