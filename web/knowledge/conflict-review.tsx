import { useRead } from "../api/operations.ts";
import type { Review } from "../feature.ts";
import { Loaded } from "../ui/states.tsx";
import { Deciding } from "./deciding.tsx";
import { knowledgePage } from "./index.ts";
import { ItemLink } from "./parts.tsx";

/** In Needs you. The review itself holds no text, so the choices come only with both sides. */
export default function ConflictReview({ review }: { review: Review }) {
  const read = useRead("GET /knowledge-conflicts/:id", { id: review.subject }, { changedBy: ["review"] });
  return (
    <Loaded query={read}>
      {(conflict) => {
        const { page_id, title, collection } = conflict;
        return (
          <>
            <p className="font-medium">
              {page_id ? <ItemLink item={{ id: page_id, kind: knowledgePage.name, title }} /> : title}
              {collection && <span className="font-normal text-muted"> in {collection.title}</span>}
            </p>
            <Deciding conflict={conflict} />
          </>
        );
      }}
    </Loaded>
  );
}
