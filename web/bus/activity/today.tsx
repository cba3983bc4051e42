import { use } from "react";
import { ButtonLink } from "../../ui/button.tsx";
import { HiddenAt } from "../../ui/navigation.tsx";
import { Section } from "../../ui/page.tsx";
import { EmptyRow } from "../../ui/states.tsx";
import { dayOf } from "../../ui/time.tsx";
import { Events, useActivity } from "./events.tsx";

const SHOWN = 8;

export function Today() {
  const events = useActivity().data?.filter(({ created_at }) => dayOf(created_at) === "Today");
  const isHidden = use(HiddenAt)("/activity");
  if (!events || isHidden) return null;
  return (
    <Section
      title="Today"
      aside={
        <ButtonLink look="quiet" to="/activity">
          All activity
        </ButtonLink>
      }
    >
      {events.length > 0 ? (
        <Events events={events} limit={SHOWN} />
      ) : (
        <EmptyRow>Nothing has happened yet today.</EmptyRow>
      )}
    </Section>
  );
}
