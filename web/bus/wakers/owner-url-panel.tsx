import { useRead } from "../../api/operations.ts";
import { useMe } from "../../api/session.ts";
import { Panel } from "../../ui/page.tsx";
import { Deliveries, TestButton } from "./deliveries.tsx";

export default function OwnerUrlPanel() {
  const { name, is_admin } = useMe();
  const { data } = useRead("GET /wakers", { name }, { enabled: is_admin });
  const waker = data?.wakers.find(({ origin }) => origin === "settings");
  if (!waker) return null;
  return (
    <Panel title="Notification webhook" about="Called when something needs you. The server's OWNER_NOTIFY_URL sets it.">
      <TestButton id={waker.id} />
      <Deliveries name={name} />
    </Panel>
  );
}
