import { write } from "../api/operations.ts";
import { Confirm } from "../ui/dialog.tsx";
import { TextField } from "../ui/fields.tsx";
import { Form, type Values } from "../ui/form.tsx";
import { Panel } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { toast } from "../ui/toast.tsx";
import { useRepository } from "./request.tsx";

async function save({ text }: Values) {
  const { github } = await write("PUT /feature-repository", {
    repository: text("repository"),
    api_url: text("api_url"),
    label: text("label"),
    token: text("token").trim() || undefined,
  });
  toast(github?.has_token ? "GitHub saved." : "GitHub saved. It still needs a token for this address.");
}

const disconnect = (
  <Confirm verb="Disconnect" what="GitHub" action={() => write("DELETE /feature-repository", {})}>
    Cards on GitHub are no longer followed. The token stays under Secrets.
  </Confirm>
);

export default function GitHubPanel() {
  return (
    <Panel title="GitHub" about="Where an approved feature request can become an issue, for a coding agent to take up.">
      <Loaded query={useRepository()}>
        {({ github }) => (
          <Form
            key={JSON.stringify(github)}
            submit="Save GitHub"
            look="plain"
            action={save}
            beside={github && disconnect}
          >
            <div className="grid gap-4 md:grid-cols-2">
              <TextField
                label="Repository"
                name="repository"
                placeholder="owner/name"
                defaultValue={github?.repository}
                required
              />
              <TextField
                label="Issue label"
                name="label"
                defaultValue={github?.label ?? "approved-for-work"}
                maxLength={50}
              />
            </div>
            <TextField
              label="GitHub token"
              name="token"
              type="password"
              autoComplete="new-password"
              placeholder={github?.has_token ? "Saved" : ""}
              hint="With write access to issues, pull requests and contents. It is kept as the secret github_pat."
            />
            <TextField
              label="GitHub API"
              name="api_url"
              type="url"
              defaultValue={github?.api_url ?? "https://api.github.com"}
              hint="For GitHub Enterprise Server, https://HOST/api/v3."
            />
          </Form>
        )}
      </Loaded>
    </Panel>
  );
}
