import { useRead } from "../../api/operations.ts";
import { Facts, List, Row } from "../../ui/list.tsx";
import { Section } from "../../ui/page.tsx";
import { Time } from "../../ui/time.tsx";
import { ResultStatus } from "./status.tsx";

export function ResultList({ of }: { of: { task_id: string } | { plan_id: string } }) {
  const { data } = useRead("GET /results", of, { changedBy: ["result"] });
  if (!data?.results.length) return null;
  return (
    <Section title={data.more ? "Latest result cards" : "Result cards"}>
      <List>
        {data.results.map(({ id, title, author, status, created_at }) => (
          <Row
            key={id}
            to={`/results/${id}`}
            title={title}
            detail={
              <Facts>
                <span>{author}</span>
                <Time at={created_at} />
              </Facts>
            }
          >
            <ResultStatus status={status} />
          </Row>
        ))}
      </List>
    </Section>
  );
}
