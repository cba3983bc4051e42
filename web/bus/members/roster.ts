import { useMemo } from "react";
import type { Output } from "../../api/client.ts";
import { useRead } from "../../api/operations.ts";
import { useMe } from "../../api/session.ts";

export type Member = Output<"GET /agents">["agents"][number];

/** Being seen makes no event, so the list is read again after any event, and now and then besides. */
export const useRoster = (everyMs = 20_000) => useRead("GET /agents", {}, { everyMs });

export const useMember = (name: string) => useRoster().data?.agents.find((member) => member.name === name);

export const useAgents = () => useRoster().data?.agents.filter(({ type }) => type !== "person");

/** The same array for as long as the names are the same, which spares every message a new parse. */
export function useMemberNames(): readonly string[] {
  const names = useRoster()
    .data?.agents.map(({ name }) => name)
    .join();
  return useMemo(() => names?.split(",") ?? [], [names]);
}

export function useOthers(): string[] {
  const me = useMe().name;
  return useMemberNames().filter((name) => name !== me);
}
