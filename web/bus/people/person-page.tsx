import { SearchX } from "lucide-react";
import { useMe } from "../../api/session.ts";
import { ButtonLink } from "../../ui/button.tsx";
import { Facts } from "../../ui/list.tsx";
import { Notice } from "../../ui/notice.tsx";
import { Page } from "../../ui/page.tsx";
import { Empty, Loaded } from "../../ui/states.tsx";
import { Time } from "../../ui/time.tsx";
import { NewMessage } from "../mail/new-message.tsx";
import { MemberAvatar } from "../members/presence.tsx";
import { AccessPanels } from "./access-panels.tsx";
import { type Person, Standing, usePeople } from "./people.tsx";

const nobody = (
  <Empty icon={SearchX} title="No such person">
    Nobody here has that name.
  </Empty>
);

export default function PersonPage({ name }: { name: string }) {
  const me = useMe();
  const query = usePeople();
  const person = query.data?.people.find((each) => each.name === name.toLowerCase());
  const action =
    person?.name === me.name ? (
      <ButtonLink to="/settings">Edit profile</ButtonLink>
    ) : (
      person?.removed_at === null && <NewMessage to={person.name} />
    );
  return (
    <Page title={name} parent={{ label: "People", to: "/people" }} actions={action}>
      <Loaded query={query}>
        {() =>
          person ? (
            <>
              <Summary person={person} />
              {person.removed_at ? (
                <Notice>
                  {person.name} was removed <Time at={person.removed_at} />. What they wrote and shared is still here.
                </Notice>
              ) : (
                me.is_admin && <AccessPanels person={person} />
              )}
            </>
          ) : (
            nobody
          )
        }
      </Loaded>
    </Page>
  );
}

const Summary = ({ person }: { person: Person }) => (
  <div className="flex gap-4">
    <div>
      <MemberAvatar name={person.name} size="large" />
    </div>
    <div className="min-w-0">
      <p className="flex flex-wrap items-center gap-x-2 text-base font-semibold">
        {person.display_name ?? person.name}
        <Standing person={person} />
      </p>
      <Facts>
        <span>@{person.name}</span>
        <span>
          joined <Time at={person.joined_at} />
        </span>
      </Facts>
      {person.description && <p className="mt-3 whitespace-pre-line">{person.description}</p>}
    </div>
  </div>
);
