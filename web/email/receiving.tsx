import { useState } from "react";
import { write } from "../api/operations.ts";
import { SecretLink } from "../bus/people/secret-link.tsx";
import { Button } from "../ui/button.tsx";
import { CodeBlock } from "../ui/code-block.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Select, TextField } from "../ui/fields.tsx";
import { Form, type Values } from "../ui/form.tsx";
import { SettingRow } from "./setting-row.tsx";
import { type EmailSettings, PROVIDERS } from "./settings.ts";

const READERS = { workspace: "Every member", private: "Only administrators" };

export function Receiving({ settings, url }: { settings: EmailSettings; url: string | null }) {
  const { receiving, provider } = settings;
  if (!url) return <SettingRow title="Receiving" isOff detail="SMTP only sends. Postmark and Resend also receive." />;
  const verb = receiving ? "Change" : "Set up";
  const detail = receiving
    ? `Mail arrives in Incoming. ${READERS[receiving.visibility]} can read it.`
    : `${PROVIDERS[provider]} can post each email that it receives to this server.`;
  return (
    <SettingRow title="Receiving" isOff={!receiving} detail={detail}>
      <Dialog title="Receiving email" trigger={<Button label={`${verb} receiving`}>{verb}</Button>}>
        {(close) => <Steps settings={settings} url={url} close={close} />}
      </Dialog>
    </SettingRow>
  );
}

function Steps({
  settings: { provider, receiving },
  url,
  close,
}: {
  settings: EmailSettings;
  url: string;
  close(): void;
}) {
  const [secretUrl, setSecretUrl] = useState<string>();
  async function start({ text }: Values) {
    const visibility = text("visibility") as keyof typeof READERS;
    const saved = await write("PUT /email-settings/receiving", { visibility, signing_secret: text("signing_secret") });
    if (saved.secret_url) setSecretUrl(saved.secret_url);
    else close();
  }
  if (secretUrl) {
    return (
      <div className="space-y-4">
        <SecretLink url={secretUrl}>In Postmark, make it the webhook of the server's inbound stream.</SecretLink>
        <Button look="primary" onPress={close} autoFocus>
          Done
        </Button>
      </div>
    );
  }
  const stop = receiving && (
    <Button action={() => write("DELETE /email-settings/receiving", {}).then(close)}>Stop receiving</Button>
  );
  return (
    <Form
      submit={provider === "resend" ? "Save" : "Make the webhook URL"}
      action={start}
      onCancel={close}
      beside={stop}
    >
      {provider === "resend" ? (
        <>
          <p className="text-muted">
            In Resend, add a webhook for email.received at this address. The API key needs full access.
          </p>
          <CodeBlock label="the address">{url}</CodeBlock>
          <TextField
            label="Signing secret"
            name="signing_secret"
            type="password"
            autoComplete="new-password"
            hint="From the webhook's page. It starts with whsec_."
            required
          />
        </>
      ) : (
        receiving && <p className="text-muted">The present URL stops working. Postmark keeps trying for some hours.</p>
      )}
      <Select
        label="Who can read the mail"
        name="visibility"
        options={Object.entries(READERS)}
        defaultValue={receiving?.visibility}
      />
    </Form>
  );
}
