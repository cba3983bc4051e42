import { Link } from "@tanstack/react-router";
import type { Output } from "../api/client.ts";
import { all } from "../features.ts";
import { pathOf } from "../items/kind.ts";
import { Badge, type Tone } from "../ui/badge.tsx";
import { Facts } from "../ui/list.tsx";
import { Time } from "../ui/time.tsx";

export type CompiledPage = Output<"GET /knowledge-pages/:id">;
export type Claim = CompiledPage["claims"][number];

export const STATUSES: Record<CompiledPage["status"], [label: string, Tone]> = {
  contradicted: ["Contradicted", "bad"],
  "needs-review": ["Needs review", "warn"],
  stale: ["Stale", "warn"],
  confirmed: ["Confirmed", "good"],
  compiled: ["Compiled", "plain"],
  archived: ["Archived", "plain"],
};

export const StatusBadge = ({ status }: Pick<CompiledPage, "status">) => (
  <Badge tone={STATUSES[status][1]}>{STATUSES[status][0]}</Badge>
);

/** To an item of any kind. */
export function ItemLink({ item: { id, kind, title } }: { item: Claim["source"] }) {
  const shown = all("kinds").find(({ name }) => name === kind);
  if (!shown) return <span>{title}</span>;
  return (
    <Link to={pathOf(shown, id)} className="text-link underline decoration-link/40 underline-offset-2">
      {title}
    </Link>
  );
}

export const keyOf = ({ source, captured_at, statement }: Claim) => `${source.id} ${captured_at} ${statement}`;

export const Claimed = ({ claim, className }: { claim: Claim; className?: string }) => (
  <li className={className}>
    <p className="wrap-anywhere">{claim.statement}</p>
    <Facts>
      <span>
        <ItemLink item={claim.source} />
      </span>
      <span>{Math.round(claim.confidence * 100)}% sure</span>
      <Time at={claim.captured_at} />
      {claim.retracted_at && <span className="font-medium text-warn">No longer in this source</span>}
    </Facts>
  </li>
);
