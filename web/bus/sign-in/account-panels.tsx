import { call } from "../../api/client.ts";
import { useMe } from "../../api/session.ts";
import { Button } from "../../ui/button.tsx";
import { TextField } from "../../ui/fields.tsx";
import { Form, type Values } from "../../ui/form.tsx";
import { Panel } from "../../ui/page.tsx";
import { AddressPanel } from "./address-panel.tsx";
import { NewPasswordFields, newPasswordIn } from "./new-password.tsx";
import { leave, signOut, signOutEverywhere } from "./sign-out.ts";

const changePassword = async (values: Values) =>
  call("POST /password", { current: values.text("current"), password: newPasswordIn(values) }).then(leave);

export default function AccountPanels() {
  const { name } = useMe();
  return (
    <>
      <Panel title="Password" about="Changing it signs you out of every browser.">
        <Form submit="Change password" look="plain" action={changePassword}>
          <input hidden readOnly autoComplete="username" value={name} />
          <TextField label="Current password" name="current" type="password" autoComplete="current-password" required />
          <NewPasswordFields />
        </Form>
      </Panel>
      <AddressPanel />
      <Panel title="Sessions" about={`You are signed in as ${name}.`}>
        <div className="flex flex-wrap gap-2">
          <Button action={signOut}>Sign out</Button>
          <Button action={signOutEverywhere}>Sign out everywhere</Button>
        </div>
      </Panel>
    </>
  );
}
