import { standingGrants } from "#bus/grants";
import { activeKeys, activeMembers, namesIn } from "#bus/members";
import { DAY, isoTime } from "#kernel";
import type { Db } from "#storage";
import { type Check, when } from "./risk.ts";

const KEY_IDLE_DAYS = 90;
/** A connection ends by itself after 90. */
const GRANT_IDLE_DAYS = 30;

const dayOf = (time: number) => isoTime(time).slice(0, 10);

async function keysOf(db: Db) {
  const people = (await activeMembers(db)).filter(({ type }) => type === "person").map(({ name }) => name);
  const keys = await activeKeys(db).selectAll().execute();
  return keys.map((key) => ({ ...key, page: people.includes(key.member) ? null : `/agents/${key.member}` }));
}
type Key = Awaited<ReturnType<typeof keysOf>>[number];

/** A revoked key's name can be taken again, and what was accepted of one key says nothing of the next. */
const idOf = ({ name, created_at }: Key) => `${name}.${created_at.toString(36)}`;

export const unusedKeys: Check = async ({ db, now }) =>
  (await keysOf(db))
    .filter((key) => now - (key.last_used_at ?? key.created_at) >= KEY_IDLE_DAYS * DAY)
    .map((key) => ({
      key: `unused_key:${idOf(key)}`,
      severity: "medium",
      title: `The key ${key.name} has not been used for ${KEY_IDLE_DAYS} days`,
      detail: `It still acts as ${key.member}, and nobody would miss it if it leaked. It was ${key.last_used_at === null ? `made on ${dayOf(key.created_at)}, and never used` : `last used on ${dayOf(key.last_used_at)}`}.`,
      remedy: `Revoke it, with agent-bus keys revoke ${key.name}.`,
      page: key.page,
    }));

export const sharedKeys: Check = async ({ db }) =>
  (await keysOf(db)).flatMap((key) => {
    const others = namesIn(key.delegates).filter((name) => name !== key.member);
    return when(others.length > 0, {
      key: `shared_key:${idOf(key)}`,
      severity: "medium",
      title: `The key ${key.name} acts as ${others.length + 1} members`,
      detail: `Whoever holds it reads the mail of ${[key.member, ...others].join(", ")}, and speaks as any of them.`,
      remedy: "Give each its own key, and revoke this one.",
      page: key.page,
    });
  });

export const unusedGrants: Check = async (survey) =>
  (await standingGrants(survey)).flatMap(({ id, agent, refreshed_at, created_at }) => {
    const usedAt = refreshed_at ?? created_at;
    return when(survey.now - usedAt >= GRANT_IDLE_DAYS * DAY, {
      key: `unused_grant:${id}`,
      severity: "medium",
      title: `An OAuth connection of ${agent} has not been used for ${GRANT_IDLE_DAYS} days`,
      detail: `Its client last took a token on ${dayOf(usedAt)}, and can still take another.`,
      remedy: `Revoke the connection ${id}.`,
      page: `/agents/${agent}`,
    });
  });

export const loneAdministrator: Check = async ({ db }) => {
  const admins = (await activeMembers(db)).filter(({ is_admin }) => is_admin);
  return when(admins.length === 1, {
    key: "lone_administrator",
    severity: "low",
    title: `${admins[0]?.name} is the only administrator`,
    detail: "While they are away, nobody can revoke a key or decide what waits for an administrator in the web app.",
    remedy: "Make a second person an administrator.",
    page: "/people",
  });
};
