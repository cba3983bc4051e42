import { type Change, EVERYONE, hook, memberTopic } from "#runtime";
import { type MemberRow, updateMember } from "./store.ts";

/** Nothing woke this agent while it was paused, so whatever came in that time is still owed to it. */
export const memberResumed = hook<MemberRow>("member resumed");

export async function setPaused(change: Change, { name }: MemberRow, isPaused: boolean): Promise<void> {
  const member = await updateMember(change.db, name, { paused_at: isPaused ? change.now : null });
  const event = { subject: name, audience: [EVERYONE, memberTopic(name)] };
  change.emit(isPaused ? "member.paused" : "member.resumed", event);
  if (!isPaused) await change.trigger(memberResumed, member);
}
