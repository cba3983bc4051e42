import { ShieldCheck } from "lucide-react";
import type { Output } from "../../api/client.ts";
import { useRead } from "../../api/operations.ts";
import { Badge } from "../../ui/badge.tsx";

export type Person = Output<"GET /people">["people"][number];

export const usePeople = () => useRead("GET /people", {}, { changedBy: ["member"] });

export function Standing({ person: { role, removed_at } }: { person: Person }) {
  if (removed_at) return <Badge tone="bad">Removed</Badge>;
  return role === "admin" && <Badge icon={ShieldCheck}>Administrator</Badge>;
}
