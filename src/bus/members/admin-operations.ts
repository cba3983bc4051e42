import { z } from "zod";
import { isoTime, Name, NewName } from "#kernel";
import { EVERYONE, operation, type View } from "#runtime";
import { enrol, enrolAgent, revoke } from "./enrolment.ts";
import { issueKey } from "./keys.ts";
import { AgentType, Description, Member, presentMember, Toolsets, toolsetsOf } from "./schema.ts";
import { findMember, type MemberRow, requireAgent, updateMember } from "./store.ts";

const ManagedMember = Member.extend({
  id: z.string(),
  toolsets: Toolsets,
  waker_kind: z.string().nullable(),
  revoked_at: z.string().nullable(),
  created_at: z.string(),
});

const presentManaged = (view: View, member: MemberRow) => ({
  ...presentMember(view, member),
  id: member.id,
  toolsets: toolsetsOf(member),
  waker_kind: member.waker,
  revoked_at: isoTime(member.revoked_at),
  created_at: isoTime(member.created_at),
});

export const ensureOwner = operation({
  name: "ensure_owner",
  summary: "Make sure that the person named by OWNER_NAME exists. One who was removed stays so.",
  http: "POST /owner",
  who: "admin",
  effect: "write",
  input: z.object({}),
  output: z.object({ name: z.string(), id: z.string(), created: z.boolean(), removed: z.boolean() }),
  async run(change) {
    const name = change.settings.OWNER_NAME;
    const existing = await findMember(change.db, name);
    if (existing?.type === "person") return { ...existing, created: false, removed: existing.revoked_at !== null };
    return { ...(await enrol(change, { name, type: "person", isAdmin: true })), created: true, removed: false };
  },
});

export const registerAgent = operation({
  name: "register_agent",
  summary: "Add an agent and return its key, which is shown only this once.",
  http: "POST /members",
  who: "admin",
  effect: "write",
  sensitive: true,
  input: z.object({
    name: NewName,
    description: Description.optional(),
    type: AgentType.exclude(["hosted"]).default("inbox"),
    toolsets: Toolsets.optional(),
  }),
  output: z.object({ name: z.string(), id: z.string(), token: z.string() }),
  async run(change, input) {
    const { name, id } = await enrolAgent(change, input);
    const { token } = await issueKey(change, { member: name });
    return { name, id, token };
  },
});

export const updateAgent = operation({
  name: "update_agent",
  summary: "Set an agent's description and toolsets. A description that is left out is cleared.",
  http: "PUT /members/:name",
  who: "admin",
  effect: "write",
  input: z.object({ name: Name, description: Description.default(""), toolsets: Toolsets }),
  output: z.object({ member: ManagedMember }),
  async run(change, { name, description, toolsets }) {
    await requireAgent(change.db, name);
    const member = await updateMember(change.db, name, { description, toolsets: [...new Set(toolsets)].join() });
    change.emit("member.updated", { subject: name, audience: [EVERYONE] });
    return { member: presentManaged(change, member) };
  },
});

export const revokeAgent = operation({
  name: "revoke_agent",
  summary: "End an agent's keys and hide it from the others. Its messages stay.",
  http: "POST /members/:name/revoke",
  who: "admin",
  effect: "write",
  destructive: true,
  input: z.object({ name: Name }),
  output: z.object({ name: z.string(), revoked: z.literal(true) }),
  async run(change, { name }) {
    await revoke(change, await requireAgent(change.db, name));
    return { name, revoked: true as const };
  },
});

export const listMembers = operation({
  name: "list_members",
  summary: "List every member, revoked ones included.",
  http: "GET /members",
  who: "admin",
  effect: "read",
  input: z.object({}),
  output: z.object({ members: z.array(ManagedMember) }),
  async run(view) {
    const rows = await view.db.selectFrom("members").selectAll().orderBy("name").execute();
    return { members: rows.map((member) => presentManaged(view, member)) };
  },
});
