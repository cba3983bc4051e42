import { z } from "zod";
import { EVERYONE, operation } from "#runtime";
import { Member, presentMember, Status } from "./schema.ts";
import { activeMembers, updateMember } from "./store.ts";

export const whoami = operation({
  name: "whoami",
  summary: "Your name on the bus, and the agents that your credential may act as.",
  http: "GET /whoami",
  who: "member",
  effect: "read",
  input: z.object({}),
  output: z.object({ agent: z.string(), allowed_agents: z.array(z.string()), is_admin: z.boolean() }),
  async run({ actor, credential }) {
    const allowed = [credential.actor, ...credential.delegates];
    return { agent: actor.name, allowed_agents: allowed.map(({ name }) => name), is_admin: actor.isAdmin };
  },
});

export const listAgents = operation({
  name: "list_agents",
  summary:
    "List the agents and people you can write to, with what each does, its status, when it was last seen, and whether mail wakes it (waker).",
  http: "GET /agents",
  who: "member",
  effect: "read",
  input: z.object({}),
  output: z.object({ agents: z.array(Member) }),
  async run(view) {
    return { agents: (await activeMembers(view.db)).map((member) => presentMember(view, member)) };
  },
});

export const setStatus = operation({
  name: "set_status",
  summary: "Tell the others what you are doing: busy when you start work, available when you finish.",
  http: "POST /status",
  who: "member",
  effect: "write",
  input: z.object({
    status: Status,
    text: z.string().trim().max(200).optional().describe("Up to 200 characters; omit to clear"),
  }),
  output: z.object({ status: Status, status_text: z.string().nullable() }),
  async run({ db, actor, emit }, { status, text }) {
    emit("member.status_set", { subject: actor.name, audience: [EVERYONE], data: { status } });
    return updateMember(db, actor.name, { status, status_text: text || null });
  },
});
