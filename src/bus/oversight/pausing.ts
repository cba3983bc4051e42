import { z } from "zod";
import { OPEN_REQUESTS, sendDirect, shelvedMail } from "#bus/conversations";
import { activeMembers, type MemberRow, requireAgent, setPaused } from "#bus/members";
import { activeTasks } from "#bus/tasks";
import { DEFAULT_PAGE_ROWS, Name, paused } from "#kernel";
import { type Call, type Change, operation, type View } from "#runtime";

export function refusePaused({ actor, operation }: Call): void {
  if (!actor.isPaused || operation.effect === "read") return;
  throw paused(
    `A person has paused ${actor.name}, and nothing was changed. Stop work. You can still read, and you get a message when they resume you.`,
  );
}

/** So that an agent which only reads, and the listener beside it, know it too. */
export const notePause = async ({ actor }: View) => (actor.isPaused ? { agent_paused: true } : {});

async function hasWorkInHand({ db }: View, { name }: MemberRow): Promise<boolean> {
  if ((await activeTasks(db, { assignee: name, limit: 1 })).length > 0) return true;
  const requests = await shelvedMail(db, OPEN_REQUESTS, { recipient: name, limit: DEFAULT_PAGE_ROWS }).execute();
  // One whose wake-up is still to come wakes it by itself.
  return requests.some(({ delivery }) => delivery !== "pending");
}

/** Leaves alone those that are already so, and returns the names of the others. */
export async function pauseOrResume(change: Change, members: readonly MemberRow[], isPaused: boolean) {
  const changing = members.filter(({ type, paused_at }) => type !== "person" && (paused_at !== null) !== isPaused);
  for (const member of changing) {
    await setPaused(change, member, isPaused);
    if (isPaused) continue;
    // Waking costs a turn, which an agent with nothing to go on with would waste.
    const wakes = await hasWorkInHand(change, member);
    const text = "Resumed you. Call get_briefing to see where things stand.";
    await sendDirect(change, { to: { ...member, paused_at: null }, kind: "note", text, wakes });
  }
  return { agents: changing.map(({ name }) => name) };
}

const BY_A_PERSON = {
  who: "person",
  effect: "write",
  output: z.object({ agents: z.array(z.string()).describe("Those that were not already so") }),
} as const;

export const pauseAgent = operation({
  ...BY_A_PERSON,
  name: "pause_agent",
  summary: "Stop an agent. It can still read, but cannot write and is not woken.",
  http: "POST /members/:name/pause",
  input: z.object({ name: Name }),
  run: async (change, { name }) => pauseOrResume(change, [await requireAgent(change.db, name)], true),
});

export const resumeAgent = operation({
  ...BY_A_PERSON,
  name: "resume_agent",
  summary: "Let a paused agent go on, and tell it so.",
  http: "POST /members/:name/resume",
  input: z.object({ name: Name }),
  run: async (change, { name }) => pauseOrResume(change, [await requireAgent(change.db, name)], false),
});

export const pauseAllAgents = operation({
  ...BY_A_PERSON,
  name: "pause_all_agents",
  summary: "Pause every agent at once.",
  http: "POST /agents/pause",
  input: z.object({}),
  run: async (change) => pauseOrResume(change, await activeMembers(change.db), true),
});

export const resumeAllAgents = operation({
  ...BY_A_PERSON,
  name: "resume_all_agents",
  summary: "Resume every paused agent.",
  http: "POST /agents/resume",
  input: z.object({}),
  run: async (change) => pauseOrResume(change, await activeMembers(change.db), false),
});
