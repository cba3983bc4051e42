import { call, type Output } from "../api/client.ts";
import { useRead, write } from "../api/operations.ts";
import { Badge } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { TextField } from "../ui/fields.tsx";
import { Form, type Values } from "../ui/form.tsx";
import { List } from "../ui/list.tsx";
import { Panel } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { toast } from "../ui/toast.tsx";
import { inWords } from "../ui/words.ts";

type Profile = Output<"GET /models">["profiles"][number];
type Props = { profile: Profile; serverUrl: string | null };

const PURPOSES = {
  orchestrator: "Chat, hosted agents and automations.",
  utility: "Cheap checks, such as guardrails. Without its own, it uses the orchestrator's.",
  embedding: "Search of files by meaning. The text of every file is sent to it.",
};

export default function ModelsPanel() {
  const read = useRead("GET /models", {}, { changedBy: ["model"] });
  return (
    <Panel
      title="Models"
      about="Each role can use any OpenAI-compatible endpoint. A change applies to the next request."
    >
      <Loaded query={read}>
        {({ profiles, server_base_url }) => (
          <List isBare>
            {profiles.map((profile) => (
              <RoleRow key={profile.role} profile={profile} serverUrl={server_base_url} />
            ))}
          </List>
        )}
      </Loaded>
    </Panel>
  );
}

function RoleRow({ profile, serverUrl }: Props) {
  const { role, model, base_url } = profile;
  async function test() {
    const { ok, ms, detail } = await call("POST /models/:role/test", { role });
    if (!ok) throw new Error(`${model} did not answer. ${detail}`);
    toast(`${model} answered in ${ms} ms.`);
  }
  return (
    <li className="flex flex-wrap items-center gap-x-3 gap-y-2 py-3">
      <div className="min-w-48 flex-1 space-y-0.5">
        <div className="flex items-center gap-2 font-medium">
          {inWords(role)}
          {!model && <Badge>Not set</Badge>}
        </div>
        {model && base_url && (
          <p className="text-[13px] wrap-anywhere">
            <span className="font-mono text-[12.5px]">{model}</span> at {new URL(base_url).host}
          </p>
        )}
        <p className="text-[13px] text-muted">{PURPOSES[role]}</p>
      </div>
      <div className="flex gap-2">
        {model && (
          <Button label={`Test the ${role} model`} action={test}>
            Test
          </Button>
        )}
        <Dialog title={`${inWords(role)} model`} trigger={<Button label={`Choose the ${role} model`}>Choose</Button>}>
          {(close) => <Choice profile={profile} serverUrl={serverUrl} close={close} />}
        </Dialog>
      </div>
    </li>
  );
}

function Choice({ profile, serverUrl, close }: Props & { close(): void }) {
  const { role, model, base_url, has_own_endpoint, has_key, is_chosen } = profile;
  const save = ({ text }: Values) =>
    write("PUT /models/:role", {
      role,
      model: text("model"),
      base_url: text("base_url"),
      api_key: text("api_key"),
    }).then(close);
  const reset = is_chosen && <Button action={() => write("DELETE /models/:role", { role }).then(close)}>Reset</Button>;
  return (
    <Form submit="Save" action={save} onCancel={close} beside={reset}>
      <TextField
        label="Model"
        name="model"
        hint="As the endpoint names it. If its window is under 128,000 tokens, set LLM_CONTEXT_TOKENS on the server."
        defaultValue={model ?? ""}
        required
        autoFocus
        spellCheck={false}
      />
      <TextField
        label="Endpoint"
        name="base_url"
        type="url"
        hint={serverUrl ? "Leave it empty for the server's own, with the server's key." : "Its address up to /v1."}
        placeholder={serverUrl ?? "https://openrouter.ai/api/v1"}
        defaultValue={has_own_endpoint ? (base_url ?? "") : ""}
        required={!serverUrl}
      />
      <TextField
        label="Key"
        name="api_key"
        type="password"
        autoComplete="new-password"
        hint={
          has_own_endpoint && has_key
            ? "Leave it empty to keep the key for this endpoint."
            : "For that endpoint, if it needs one. It is never shown again."
        }
      />
    </Form>
  );
}
