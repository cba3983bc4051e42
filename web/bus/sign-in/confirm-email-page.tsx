import { useNavigate } from "@tanstack/react-router";
import { write } from "../../api/operations.ts";
import { useMe } from "../../api/session.ts";
import { Form } from "../../ui/form.tsx";
import { Page, Panel } from "../../ui/page.tsx";
import { toast } from "../../ui/toast.tsx";

export default function ConfirmEmailPage() {
  const { name } = useMe();
  const navigate = useNavigate();
  async function confirm() {
    const { address } = await write("POST /email-address/confirm", { token: location.hash.slice(1) });
    toast(`Your links now go to ${address}.`);
    await navigate({ to: "/settings", replace: true });
  }
  return (
    <Page title="Confirm your address">
      <Panel title="Email address" about="For signing in by link, and for a forgotten password.">
        <Form submit="Confirm" action={confirm}>
          <p>Whoever can read that mailbox, an agent included, will be able to sign in as {name}.</p>
        </Form>
      </Panel>
    </Page>
  );
}
