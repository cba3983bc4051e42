import { useState } from "react";
import { write } from "../api/operations.ts";
import { Select, TextArea, TextField } from "../ui/fields.tsx";
import { Form, type Values } from "../ui/form.tsx";
import { type EmailSettings, PROVIDERS } from "./settings.ts";

type Provider = EmailSettings["provider"];

const SECRETS = { postmark: "Server API token", resend: "API key", smtp: "Password" };
const SECURITIES = [
  ["starttls", "STARTTLS (port 587)"],
  ["tls", "TLS (port 465)"],
  ["none", "None, on this machine"],
] as const;

export function ProviderForm({ settings, close }: { settings: EmailSettings | null; close(): void }) {
  const [provider, setProvider] = useState<Provider>(settings?.provider ?? "postmark");
  const hasSecret = settings?.provider === provider && settings.has_secret;

  const save = ({ text }: Values) =>
    write("PUT /email-settings", {
      provider,
      secret: text("secret"),
      from: text("from"),
      from_name: text("from_name"),
      reply_to: text("reply_to"),
      allowed: text("allowed").match(/[^\s,;]+/g) ?? [],
      hourly_cap: Number(text("hourly_cap")),
      host: text("host"),
      port: Number(text("port")) || undefined,
      security: text("security") as EmailSettings["security"],
      username: text("username"),
    }).then(close);

  return (
    <Form submit="Save" action={save} onCancel={close}>
      <Select
        label="Provider"
        options={Object.entries(PROVIDERS)}
        value={provider}
        onChange={({ target }) => setProvider(target.value as Provider)}
      />
      {provider === "smtp" && (
        <div className="grid gap-4 sm:grid-cols-2">
          <TextField label="Host" name="host" defaultValue={settings?.host} placeholder="smtp.example.com" required />
          <TextField label="Port" name="port" type="number" defaultValue={settings?.port} placeholder="The usual one" />
          <Select label="Encryption" name="security" options={SECURITIES} defaultValue={settings?.security} />
          <TextField label="User name" name="username" defaultValue={settings?.username} autoCapitalize="none" />
        </div>
      )}
      <TextField
        key={provider}
        label={SECRETS[provider]}
        name="secret"
        type="password"
        autoComplete="new-password"
        hint={hasSecret ? "Leave it empty to keep the present one." : "It is sealed, and never shown again."}
        required={!hasSecret && provider !== "smtp"}
      />
      <div className="grid gap-4 sm:grid-cols-2">
        <TextField label="Sender's address" name="from" type="email" defaultValue={settings?.from} required />
        <TextField label="Sender's name" name="from_name" defaultValue={settings?.from_name} maxLength={100} />
        <TextField
          label="Replies go to"
          name="reply_to"
          type="email"
          defaultValue={settings?.reply_to}
          placeholder="The sender"
        />
        <TextField
          label="Emails an hour"
          name="hourly_cap"
          type="number"
          min={1}
          max={10_000}
          defaultValue={settings?.hourly_cap ?? 20}
          required
        />
      </div>
      <TextArea
        label="Allowed recipients"
        name="allowed"
        hint="Addresses or @domains, one a line. While it is empty, an agent can write to anyone."
        placeholder="@example.com"
        defaultValue={settings?.allowed.join("\n")}
        spellCheck={false}
      />
    </Form>
  );
}
