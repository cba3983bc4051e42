import { diffWordsWithSpace } from "diff";
import { type PropsWithChildren, useMemo } from "react";
import type { Output } from "../api/client.ts";
import { Scroller } from "../ui/page.tsx";
import { type Claim, Claimed, keyOf } from "./parts.tsx";

export type Conflict = Output<"GET /knowledge-conflicts">["conflicts"][number];

/** Texts that differ in more words than this are shown unmarked: the marks would be slow to find, and no help. */
const MAX_EDITS = 600;

function Side({ label, claims, children }: PropsWithChildren<{ label: string; claims: Claim[] }>) {
  return (
    <div className="flex min-w-0 flex-col overflow-clip rounded-lg border">
      <h3 className="border-b bg-wash/50 px-3 py-1.5 text-xs font-medium text-muted">{label}</h3>
      <Scroller label={label} className="max-h-80 flex-1 overflow-y-auto p-3 whitespace-pre-wrap wrap-anywhere">
        {children}
      </Scroller>
      <ul className="space-y-2 border-t p-3 text-[13px] empty:hidden">
        {claims.map((claim) => (
          <Claimed key={keyOf(claim)} claim={claim} />
        ))}
      </ul>
    </div>
  );
}

/** As plain text, so that no link or markup is accepted unseen. */
export function Comparison({ conflict }: { conflict: Conflict }) {
  const { current_text: current, proposed_text: proposed, page_id } = conflict;
  const changes = useMemo(() => {
    const found = diffWordsWithSpace(current, proposed, { maxEditLength: MAX_EDITS });
    return found?.map((change, key) => ({ ...change, key }));
  }, [current, proposed]);
  const before = changes?.map(({ key, value, added, removed }) =>
    removed ? (
      <del key={key} className="rounded-sm bg-red/15 decoration-bad/60">
        {value}
      </del>
    ) : (
      !added && value
    ),
  );
  const after = changes?.map(({ key, value, added, removed }) =>
    added ? (
      <ins key={key} className="rounded-sm bg-green/20 decoration-good/60 underline-offset-2">
        {value}
      </ins>
    ) : (
      !removed && value
    ),
  );

  if (page_id === null)
    return (
      <Side label="The new page" claims={conflict.new_claims}>
        {proposed}
      </Side>
    );
  return (
    <div className="grid gap-3 @xl:grid-cols-2">
      <Side label="The page now" claims={conflict.disputed_claims}>
        {before ?? current}
      </Side>
      <Side label="Proposed" claims={conflict.new_claims}>
        {after ?? proposed}
      </Side>
    </div>
  );
}
