import { useMe } from "../../api/session.ts";
import { Facts, List, Row } from "../../ui/list.tsx";
import { Page, Section } from "../../ui/page.tsx";
import { Loaded } from "../../ui/states.tsx";
import { MemberAvatar } from "../members/presence.tsx";
import { Invites } from "./invites.tsx";
import { NewInvite } from "./new-invite.tsx";
import { type Person, Standing, usePeople } from "./people.tsx";

export default function PeoplePage() {
  const { is_admin } = useMe();
  return (
    <Page title="People" actions={is_admin && <NewInvite />}>
      <Loaded query={usePeople()}>
        {({ people }) => {
          const removed = people.filter(({ removed_at }) => removed_at);
          return (
            <>
              <PeopleList people={people.filter(({ removed_at }) => !removed_at)} />
              {is_admin && <Invites />}
              {removed.length > 0 && (
                <Section title="No longer here">
                  <PeopleList people={removed} />
                </Section>
              )}
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}

const PeopleList = ({ people }: { people: Person[] }) => (
  <List>
    {people.map((person) => (
      <Row
        key={person.name}
        to={`/people/${person.name}`}
        lead={<MemberAvatar name={person.name} />}
        title={person.display_name ?? person.name}
        detail={
          <Facts>
            <span>@{person.name}</span>
            {person.description && <span>{person.description}</span>}
          </Facts>
        }
      >
        <Standing person={person} />
      </Row>
    ))}
  </List>
);
