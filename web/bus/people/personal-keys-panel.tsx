import { Plus } from "lucide-react";
import { useState } from "react";
import { useRead, write } from "../../api/operations.ts";
import { useMe } from "../../api/session.ts";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { NameField } from "../../ui/fields.tsx";
import { Form, type Values } from "../../ui/form.tsx";
import { Panel } from "../../ui/page.tsx";
import { Loaded } from "../../ui/states.tsx";
import { KeyList } from "../members/key-list.tsx";
import { NewKey } from "../members/new-key.tsx";

export default function PersonalKeysPanel() {
  const query = useRead("GET /me/keys", {}, { everyMs: 60_000, changedBy: ["key"] });
  return (
    <Panel
      title="Personal keys"
      about="For a script or an MCP client that acts under your name. A key approves nothing and administers nothing."
    >
      <Loaded query={query}>
        {({ keys }) => <KeyList keys={keys} revoke={(name) => write("POST /me/keys/:name/revoke", { name })} />}
      </Loaded>
      <Dialog title="New personal key" trigger={<Button icon={Plus}>New key</Button>}>
        {(close) => <Steps close={close} />}
      </Dialog>
    </Panel>
  );
}

function Steps({ close }: { close(): void }) {
  const me = useMe();
  const [token, setToken] = useState<string>();
  const create = async ({ text }: Values) => setToken((await write("POST /me/keys", { name: text("name") })).token);
  if (token) {
    return (
      <div className="space-y-4">
        <NewKey name={me.name} type="person" token={token} />
        <Button look="primary" onPress={close} autoFocus>
          Done
        </Button>
      </div>
    );
  }
  return (
    <Form submit="Create key" onCancel={close} action={create}>
      <NameField placeholder="laptop" />
    </Form>
  );
}
