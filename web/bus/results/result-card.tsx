import { FileText, FlaskConical, GitPullRequest, Image, type LucideIcon, StickyNote } from "lucide-react";
import { MemberName } from "../../ui/avatar.tsx";
import { Loaded } from "../../ui/states.tsx";
import { SubjectCard } from "../reviews/subject-card.tsx";
import { RoomLink } from "../rooms/room-link.tsx";
import { type Result, ResultBody, useResult } from "./result-body.tsx";
import { ResultStatus } from "./status.tsx";

const KINDS: Record<Result["kind"], { label: string; icon: LucideIcon }> = {
  pr: { label: "Pull request", icon: GitPullRequest },
  tests: { label: "Test run", icon: FlaskConical },
  file: { label: "File", icon: FileText },
  screenshot: { label: "Screenshot", icon: Image },
  text: { label: "Note", icon: StickyNote },
};

export default function ResultCard({ id }: { id: string }) {
  return (
    <Loaded query={useResult(id)}>
      {({ result }) => (
        <SubjectCard
          icon={KINDS[result.kind].icon}
          name={result.title}
          badge={<ResultStatus status={result.status} />}
          facts={
            <>
              <span>
                {KINDS[result.kind].label} from <MemberName name={result.author} />
              </span>
              <RoomLink room={result.room} />
            </>
          }
        >
          <ResultBody result={result} />
        </SubjectCard>
      )}
    </Loaded>
  );
}
