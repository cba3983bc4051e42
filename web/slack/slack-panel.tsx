import { Plus } from "lucide-react";
import type { Output } from "../api/client.ts";
import { SLOW_CALL_MS, useRead, write } from "../api/operations.ts";
import { useSession } from "../api/session.ts";
import { Button, ButtonLink } from "../ui/button.tsx";
import { CodeBlock } from "../ui/code-block.tsx";
import { Confirm, Dialog } from "../ui/dialog.tsx";
import { ExternalLink } from "../ui/external-link.tsx";
import { TextField } from "../ui/fields.tsx";
import { Form, type Values } from "../ui/form.tsx";
import { Notice } from "../ui/notice.tsx";
import { Panel, Scroller } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";

export default function SlackPanel() {
  return (
    <Panel title="Slack" about="A bot that answers in your channels, from the collections that you choose.">
      <Loaded query={useRead("GET /slack", {}, { changedBy: ["slack"] })}>
        {({ slack, manifest }) => (
          <>
            <p className={slack ? "" : "text-muted"}>
              {slack ? `Connected to ${slack.team} as @${slack.bot_name}.` : "Not connected."}
            </p>
            <div className="flex flex-wrap gap-2">
              {slack && (
                <ButtonLink to="/automations/new/slack" icon={Plus}>
                  Bind a channel
                </ButtonLink>
              )}
              <Dialog title="Connect Slack" trigger={<Button>{slack ? "Connect again" : "Connect Slack"}</Button>}>
                {(close) => <Connecting slack={slack} manifest={manifest} close={close} />}
              </Dialog>
              {slack && (
                <Confirm verb="Disconnect" what="Slack" action={() => write("DELETE /slack", {})}>
                  The bot falls silent. Its bindings stay.
                </Confirm>
              )}
            </div>
          </>
        )}
      </Loaded>
    </Panel>
  );
}

function Connecting({ slack, manifest, close }: Pick<Output<"GET /slack">, "slack" | "manifest"> & { close(): void }) {
  const { public_url } = useSession();
  const connect = ({ text }: Values) =>
    write(
      "PUT /slack",
      { bot_token: text("bot_token"), signing_secret: text("signing_secret"), api_url: text("api_url") },
      SLOW_CALL_MS,
    ).then(close);
  const secret = { type: "password", autoComplete: "new-password", required: true };
  return (
    <Form submit="Connect" onCancel={close} action={connect}>
      {!public_url.startsWith("https:") && (
        <Notice tone="warn">
          Slack cannot reach {public_url}. To hear mentions, set PUBLIC_URL to a public https address.
        </Notice>
      )}
      <p>
        <ExternalLink href="https://api.slack.com/apps">Create a Slack app</ExternalLink> from this manifest, and
        install it.
      </p>
      <Scroller label="Manifest" className="max-h-36 overflow-y-auto rounded-lg">
        <CodeBlock label="the app manifest">{JSON.stringify(manifest, null, 2)}</CodeBlock>
      </Scroller>
      <div className="grid gap-4 sm:grid-cols-2">
        <TextField
          {...secret}
          label="Bot token"
          name="bot_token"
          placeholder="xoxb-…"
          hint="Under OAuth & Permissions."
        />
        <TextField {...secret} label="Signing secret" name="signing_secret" hint="Under Basic Information." />
      </div>
      <TextField
        label="Slack API"
        name="api_url"
        type="url"
        defaultValue={slack?.api_url ?? "https://slack.com/api/"}
        hint="Change it only for GovSlack."
      />
      <p className="text-muted">Once connected, retry the request URL under the app's Event Subscriptions.</p>
    </Form>
  );
}
