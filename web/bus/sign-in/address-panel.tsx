import { useRead, write } from "../../api/operations.ts";
import { useSession } from "../../api/session.ts";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { TextField } from "../../ui/fields.tsx";
import { Form, type Values } from "../../ui/form.tsx";
import { Notice } from "../../ui/notice.tsx";
import { Panel } from "../../ui/page.tsx";

const change = ({ text }: Values) =>
  write("PUT /email-address", { address: text("address"), password: text("password") });

export function AddressPanel() {
  const { can_mail } = useSession();
  const { data } = useRead("GET /email-address", {}, { changedBy: ["email_address"] });
  if (!data || !(can_mail || data.address)) return null;
  const { address, unconfirmed } = data;
  return (
    <Panel
      title="Email address"
      about="For sign-in and reset links. Whoever can read that mailbox, an agent included, can sign in as you."
    >
      <div className="flex flex-wrap items-center gap-2">
        <p className={`min-w-48 flex-1 wrap-anywhere ${address ? "" : "text-muted"}`}>{address ?? "None"}</p>
        {can_mail && (
          <Dialog title="Your email address" trigger={<Button>{address ? "Change address" : "Add an address"}</Button>}>
            {(close) => (
              <Form submit="Send a link to confirm it" onCancel={close} action={(values) => change(values).then(close)}>
                <TextField label="Address" name="address" type="email" autoComplete="email" required autoFocus />
                <TextField
                  label="Your password"
                  name="password"
                  type="password"
                  autoComplete="current-password"
                  required
                />
              </Form>
            )}
          </Dialog>
        )}
        {address && <Button action={() => write("DELETE /email-address", {})}>Remove address</Button>}
      </div>
      {unconfirmed && <Notice>Open the link that was mailed to {unconfirmed} within an hour.</Notice>}
    </Panel>
  );
}
