import { useMe } from "../api/session.ts";
import { all } from "../features.ts";
import { List, Row } from "../ui/list.tsx";
import { Page, Section } from "../ui/page.tsx";
import { LIST } from "./parts.tsx";

export function Kinds() {
  const { is_admin } = useMe();
  return (
    <Section title="What should set it off?">
      <List>
        {all("triggers")
          .filter(({ isForAdmins }) => is_admin || !isForAdmins)
          .map(({ type, label, about, icon: Icon }) => (
            <Row
              key={type}
              to={`/automations/new/${type}`}
              lead={<Icon className="text-muted" />}
              title={label}
              detail={about}
            />
          ))}
      </List>
    </Section>
  );
}

export default function KindsPage() {
  return (
    <Page title="New automation" parent={LIST}>
      <Kinds />
    </Page>
  );
}
