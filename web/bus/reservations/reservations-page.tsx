import { FileLock } from "lucide-react";
import type { Output } from "../../api/client.ts";
import { useList, write } from "../../api/operations.ts";
import { Avatar, MemberName } from "../../ui/avatar.tsx";
import { Button } from "../../ui/button.tsx";
import { Facts, List, Row, ShowMore } from "../../ui/list.tsx";
import { Page, Section } from "../../ui/page.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { Time } from "../../ui/time.tsx";

type Reservation = Output<"GET /reservations">["reservations"][number];

const none = (
  <Empty icon={FileLock} title="No files are reserved">
    An agent reserves the paths that it is about to edit, so that the others keep out of them.
  </Empty>
);

export default function ReservationsPage() {
  const list = useList(
    "GET /reservations",
    { limit: 100 },
    {
      rows: (page) => page.reservations,
      next: (page) => page.more && { offset: page.next_offset },
      changedBy: ["files", "member"],
    },
  );
  return (
    <Page title="Reservations">
      <Loaded query={list} empty={none}>
        {(reservations) =>
          [...new Set(reservations.map(({ project }) => project))].map((project) => (
            <Section key={project} title={project}>
              <List>
                {reservations
                  .filter((held) => held.project === project)
                  .map((held) => (
                    <Held key={held.id} {...held} />
                  ))}
              </List>
            </Section>
          ))
        }
      </Loaded>
      <ShowMore list={list} />
    </Page>
  );
}

const Held = ({ id, path, holder, shared, reason, expires_at }: Reservation) => (
  <Row
    lead={<Avatar name={holder} />}
    title={<span className="font-mono text-[13px] wrap-anywhere">{path}</span>}
    detail={
      <Facts>
        <MemberName name={holder} />
        <span>{shared ? "shared" : "exclusive"}</span>
        <span>
          ends <Time at={expires_at} />
        </span>
        {reason && <span>{reason}</span>}
      </Facts>
    }
  >
    <Button label={`Release ${path}`} action={() => write("POST /reservations/:id/release", { id })}>
      Release
    </Button>
  </Row>
);
