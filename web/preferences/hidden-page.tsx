import { EyeOff } from "lucide-react";
import { useMe } from "../api/session.ts";
import { ButtonLink } from "../ui/button.tsx";
import { Page } from "../ui/page.tsx";
import { Empty } from "../ui/states.tsx";

export function HiddenPage({ label }: { label: string }) {
  const action = useMe().is_admin && <ButtonLink to="/settings">Go to Settings</ButtonLink>;
  return (
    <Page title={label}>
      <Empty icon={EyeOff} title="This feature is turned off" action={action}>
        An administrator can turn {label} on again in Settings. Nothing in it was deleted.
      </Empty>
    </Page>
  );
}
