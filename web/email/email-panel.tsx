import { useRead, write } from "../api/operations.ts";
import { Button } from "../ui/button.tsx";
import { Confirm, Dialog } from "../ui/dialog.tsx";
import { TextField } from "../ui/fields.tsx";
import { Form, type Values } from "../ui/form.tsx";
import { List } from "../ui/list.tsx";
import { Panel } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { toast } from "../ui/toast.tsx";
import { plural } from "../ui/words.ts";
import { ProviderForm } from "./provider-form.tsx";
import { Receiving } from "./receiving.tsx";
import { SentMail } from "./sent-mail.tsx";
import { SettingRow } from "./setting-row.tsx";
import { type EmailSettings, PROVIDERS } from "./settings.ts";

export default function EmailPanel() {
  const read = useRead("GET /email-settings", {}, { changedBy: ["email_settings"] });
  return (
    <Panel title="Email" about="Lets agents send and receive email, and people get their links by it.">
      <Loaded query={read}>
        {({ settings, inbound_url }) => (
          <List isBare>
            <Sending settings={settings} />
            {settings && <Receiving settings={settings} url={inbound_url} />}
            {settings && (
              <SettingRow title="Sent mail" detail="What became of each email. Its text is not kept.">
                <Dialog title="Sent mail" trigger={<Button label="Show sent mail">Show</Button>}>
                  {() => <SentMail />}
                </Dialog>
              </SettingRow>
            )}
          </List>
        )}
      </Loaded>
    </Panel>
  );
}

function describe({ provider, host, from, allowed, hourly_cap }: EmailSettings) {
  const recipients = allowed.length === 0 ? "any address" : allowed.length > 3 ? "the allow-list" : allowed.join(", ");
  return `From ${from} through ${host ?? PROVIDERS[provider]}. Up to ${plural(hourly_cap, "email")} an hour, to ${recipients}.`;
}

function Sending({ settings }: { settings: EmailSettings | null }) {
  const verb = settings ? "Change" : "Set up";
  return (
    <SettingRow
      title="Sending"
      isOff={!settings}
      detail={settings ? describe(settings) : "Through Postmark, Resend or any SMTP server."}
    >
      {settings && (
        <Dialog title="Send a test email" trigger={<Button label="Test email">Test</Button>}>
          {(close) => <Trial close={close} />}
        </Dialog>
      )}
      <Dialog title="Sending email" trigger={<Button label={`${verb} sending`}>{verb}</Button>}>
        {(close) => <ProviderForm settings={settings} close={close} />}
      </Dialog>
      {settings && (
        <Confirm verb="Turn off" what="email" action={() => write("DELETE /email-settings", {})}>
          Nothing more is sent or received, and the key is forgotten. What has arrived stays.
        </Confirm>
      )}
    </SettingRow>
  );
}

function Trial({ close }: { close(): void }) {
  async function send({ text }: Values) {
    const { status, detail, to } = await write("POST /email-settings/test", { to: text("to") });
    if (status !== "sent") throw new Error(`${status === "unknown" ? "No clear answer" : "Not sent"}: ${detail}`);
    toast(`Sent to ${to}.`);
    close();
  }
  return (
    <Form submit="Send" action={send} onCancel={close}>
      <TextField label="To" name="to" type="email" autoComplete="email" required autoFocus />
    </Form>
  );
}
