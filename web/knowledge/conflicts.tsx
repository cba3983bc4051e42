import { Link } from "@tanstack/react-router";
import { CircleCheck, FilePen, Scale } from "lucide-react";
import { useList } from "../api/operations.ts";
import { SubjectCard } from "../bus/reviews/subject-card.tsx";
import { MemberName } from "../ui/avatar.tsx";
import { Badge } from "../ui/badge.tsx";
import { ShowMore } from "../ui/list.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { Time } from "../ui/time.tsx";
import type { Conflict } from "./comparison.tsx";
import { Deciding } from "./deciding.tsx";

const ACTIONS = { create: "New page", append: "Addition", revise: "Revision", supersede: "Replacement" };

export const useConflicts = (within: { collection?: string | undefined; page_id?: string }) =>
  useList("GET /knowledge-conflicts", within, {
    rows: (page) => page.conflicts,
    next: (page, pages) => page.more && { offset: pages.flatMap(({ conflicts }) => conflicts).length },
    changedBy: ["knowledge", "knowledge_page", "review", "collection"],
  });

export function ConflictCard({ conflict }: { conflict: Conflict }) {
  const { kind, action, title, page_id, collection, proposed_by, created_at } = conflict;
  const isContradiction = kind === "contradiction";
  return (
    <SubjectCard
      icon={isContradiction ? Scale : FilePen}
      name={title}
      title={
        page_id ? (
          <Link to={`/knowledge/${page_id}` as string} className="hover:underline">
            {title}
          </Link>
        ) : (
          title
        )
      }
      badge={isContradiction ? <Badge tone="bad">Contradiction</Badge> : <Badge tone="warn">{ACTIONS[action]}</Badge>}
      facts={
        <>
          {collection && <span>{collection.title}</span>}
          {proposed_by.startsWith("(") ? <span>From a pass</span> : <MemberName name={proposed_by} />}
          <Time at={created_at} />
        </>
      }
    >
      <Deciding conflict={conflict} />
    </SubjectCard>
  );
}

export const ReviewTab = ({ list }: { list: ReturnType<typeof useConflicts> }) => (
  <Loaded
    query={list}
    empty={
      <Empty icon={CircleCheck} title="Nothing to review">
        When a source contradicts a page, or a policy holds an update, it waits here for a person.
      </Empty>
    }
  >
    {(conflicts) => (
      <div className="space-y-3">
        {conflicts.map((conflict) => (
          <ConflictCard key={conflict.id} conflict={conflict} />
        ))}
        <ShowMore list={list} />
      </div>
    )}
  </Loaded>
);
