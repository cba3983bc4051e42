import { z } from "zod";
import { isoTime, MINUTE, TOOLSETS, type Toolset } from "#kernel";
import type { View } from "#runtime";
import type { MemberRow } from "./store.ts";

/** Each type of agent, and how it signs in. */
export const AGENT_TYPES = {
  inbox: "key",
  "claude-code": "key",
  codex: "key",
  gemini: "key",
  cursor: "key",
  "claude-desktop": "key",
  grok: "key",
  muse: "key",
  fake: "key",
  duet: "oauth",
  "claude-cloud": "oauth",
  dot: "oauth",
  hosted: "none",
} as const;

export type AgentType = keyof typeof AGENT_TYPES;
export const AgentType = z.enum(Object.keys(AGENT_TYPES) as [AgentType, ...AgentType[]]);

export const Status = z.enum(["available", "busy", "away"]);
export const Description = z.string().trim().max(500);
export const Toolsets = z.array(z.enum(TOOLSETS)).min(1);

const ONLINE_WINDOW_MS = 2 * MINUTE;

export const Presence = z.object({ status: Status, last_seen: z.string().nullable(), waker: z.boolean() });

export const presentPresence = (member: MemberRow): z.input<typeof Presence> => ({
  status: member.status,
  last_seen: isoTime(member.last_seen_at),
  waker: member.waker !== null,
});

export const Member = Presence.extend({
  name: z.string(),
  type: z.union([AgentType, z.literal("person")]),
  display_name: z.string().optional(),
  description: z.string(),
  status_text: z.string().nullable(),
  online: z.boolean(),
  paused: z.boolean(),
  untrusted: z.boolean(),
});

export const presentMember = ({ actor, now }: View, member: MemberRow): z.input<typeof Member> => ({
  name: member.name,
  type: member.type,
  display_name: member.display_name ?? undefined,
  description: member.description,
  ...presentPresence(member),
  status_text: member.status_text,
  online: member.last_seen_at !== null && now - member.last_seen_at < ONLINE_WINDOW_MS,
  paused: member.paused_at !== null,
  untrusted:
    member.description !== "" ||
    member.display_name !== null ||
    (member.name !== actor.name && member.status_text !== null),
});

export const toolsetsOf = (member: MemberRow) =>
  member.type === "person" ? [...TOOLSETS] : (member.toolsets.split(",") as Toolset[]);
