import { Zap } from "lucide-react";
import type { Output } from "../../api/client.ts";
import { useRead, write } from "../../api/operations.ts";
import { Badge, type Tone } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { List, Row } from "../../ui/list.tsx";
import { Time } from "../../ui/time.tsx";
import { toast } from "../../ui/toast.tsx";
import { inWords, plural } from "../../ui/words.ts";

type Wake = Output<"GET /wakes">["wakes"][number];

export function reportTest({ wake }: { wake: Wake }): void {
  if (wake.state !== "delivered") throw new Error(`The test failed: ${wake.error}`);
  toast("The test was delivered.");
}

export const TestButton = ({ id }: { id: string }) => (
  <Button icon={Zap} action={() => write("POST /wakers/:id/test", { id }).then(reportTest)}>
    Send a test
  </Button>
);

const TONES: Record<Wake["state"], Tone> = {
  pending: "warn",
  sending: "warn",
  delivered: "good",
  failed: "bad",
  skipped: "plain",
};

export function Deliveries({ name }: { name: string }) {
  const wakes = useRead("GET /wakes", { name, limit: 10 }, { changedBy: ["wake"] }).data?.wakes ?? [];
  if (wakes.length === 0) return null;
  return (
    <section aria-label="Recent deliveries" className="border-t pt-4">
      <h3 className="mb-3 text-[13px] font-medium">Recent deliveries</h3>
      <List isBare>
        {wakes.map(({ id, topic, from, state, attempts, error, next_attempt_at, created_at }) => (
          <Row
            key={id}
            title={`${inWords(topic)} from ${from}`}
            detail={
              error && (
                <>
                  {error} ({plural(attempts, "attempt")}
                  {next_attempt_at && (
                    <>
                      , next <Time at={next_attempt_at} />
                    </>
                  )}
                  )
                </>
              )
            }
          >
            <Time at={created_at} />
            <Badge tone={TONES[state]}>{inWords(state)}</Badge>
          </Row>
        ))}
      </List>
    </section>
  );
}
