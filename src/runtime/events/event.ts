import type { Toolset } from "#kernel";

/** An event is heard on its topics, and only by those who may read its subject. */
export const memberTopic = (name: string) => `@${name}`;
export const roomTopic = (name: string) => `#${name}`;
export const toolsetTopic = (toolset: Toolset) => `+${toolset}`;
export const isToolsetTopic = (topic: string) => topic.startsWith("+");
export const EVERYONE = "everyone";
export const ADMINS = "admins";

export interface EventDraft {
  /** The id of what changed. */
  subject: string;
  audience: readonly string[];
  /** Names, ids and states for the activity list. Never anyone's text. */
  data?: Record<string, string | number | boolean | null>;
}

export interface BusEvent extends EventDraft {
  seq: number;
  /** `noun.verb`, such as `message.sent`. */
  type: string;
  actor: string;
  depth: number;
  untrusted: boolean;
  createdAt: number;
}
