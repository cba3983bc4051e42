import { useList } from "../api/operations.ts";
import { Badge } from "../ui/badge.tsx";
import { Facts, List, Row, ShowMore } from "../ui/list.tsx";
import { Loaded } from "../ui/states.tsx";
import { Time } from "../ui/time.tsx";
import { inWords } from "../ui/words.ts";

const TONES = { queued: "warn", sending: "plain", sent: "good", failed: "bad", unknown: "warn" } as const;

export function SentMail() {
  const list = useList(
    "GET /emails",
    {},
    {
      rows: (page) => page.emails,
      next: ({ more, emails }) => more && { before: emails.at(-1)?.id },
      changedBy: ["email"],
    },
  );
  return (
    <>
      <Loaded query={list} empty={<p className="text-muted">Nothing has been sent yet.</p>}>
        {(emails) => (
          <List isBare>
            {emails.map(({ id, subject, sender, to, status, detail, created_at }) => (
              <Row
                key={id}
                title={subject}
                detail={
                  <Facts>
                    <span>{`${sender} to ${to.join(", ")}`}</span>
                    <Time at={created_at} />
                    {detail && <span title={detail}>{detail}</span>}
                  </Facts>
                }
              >
                <Badge tone={TONES[status]}>{inWords(status)}</Badge>
              </Row>
            ))}
          </List>
        )}
      </Loaded>
      <ShowMore list={list} />
    </>
  );
}
