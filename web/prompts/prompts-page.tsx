import { Plus } from "lucide-react";
import type { Output } from "../api/client.ts";
import { useRead, write } from "../api/operations.ts";
import { useMe } from "../api/session.ts";
import { NoModel } from "../runs/no-model.tsx";
import { Badge } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { Confirm, Dialog } from "../ui/dialog.tsx";
import { Checkbox, TextArea, TextField } from "../ui/fields.tsx";
import { Form, type Values } from "../ui/form.tsx";
import { List, Row } from "../ui/list.tsx";
import { Page } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { nameFor } from "../ui/words.ts";

type Prompt = Output<"GET /prompts">["prompts"][number];

export default function PromptsPage() {
  const { is_admin } = useMe();
  const trigger = (
    <Button look="primary" icon={Plus}>
      New prompt
    </Button>
  );
  const add = is_admin && (
    <Dialog title="New always-on prompt" isWide trigger={trigger}>
      {(close) => <PromptForm close={close} />}
    </Dialog>
  );
  return (
    <Page title="Prompts" actions={add}>
      <NoModel />
      <div className="space-y-3">
        <p className="text-muted">
          Every hosted agent is given these in every run. Only an administrator can change them.
        </p>
        <Loaded query={useRead("GET /prompts", {}, { changedBy: ["prompt"] })}>
          {({ prompts }) => (
            <List>
              {prompts.map((prompt) => (
                <PromptRow key={prompt.name} prompt={prompt} mayEdit={is_admin} />
              ))}
            </List>
          )}
        </Loaded>
      </div>
    </Page>
  );
}

function PromptRow({ prompt, mayEdit }: { prompt: Prompt; mayEdit: boolean }) {
  const { title, text, enabled, built_in, edited } = prompt;
  const verb = mayEdit ? "Edit" : "Read";
  const heading = (
    <span className="flex flex-wrap items-center gap-x-2">
      {title}
      {built_in && <Badge>{edited ? "Built in, edited" : "Built in"}</Badge>}
      {!enabled && <Badge tone="warn">Off</Badge>}
    </span>
  );
  return (
    <Row title={heading} detail={text}>
      <Dialog title={title} isWide trigger={<Button label={`${verb} ${title}`}>{verb}</Button>}>
        {(close) =>
          mayEdit ? <PromptForm prompt={prompt} close={close} /> : <p className="whitespace-pre-wrap">{text}</p>
        }
      </Dialog>
    </Row>
  );
}

function PromptForm({ prompt, close }: { prompt?: Prompt; close(): void }) {
  const save = ({ text, ticked }: Values) =>
    write("PUT /prompts/:name", {
      name: prompt?.name ?? nameFor(text("title")),
      title: text("title"),
      text: text("text"),
      enabled: ticked("enabled").length > 0,
    }).then(close);
  const remove = prompt?.edited && (
    <Confirm
      verb={prompt.built_in ? "Reset" : "Delete"}
      what={prompt.title}
      action={() => write("DELETE /prompts/:name", { name: prompt.name }).then(close)}
    >
      {prompt.built_in
        ? "It returns to the text that came with the server."
        : "Its text is lost. To keep it, switch it off instead."}
    </Confirm>
  );
  return (
    <Form submit="Save" action={save} onCancel={close} beside={remove}>
      <TextField label="Title" name="title" defaultValue={prompt?.title} maxLength={200} required autoFocus={!prompt} />
      <TextArea label="Text" name="text" defaultValue={prompt?.text} maxLength={20_000} required />
      <Checkbox name="enabled" defaultChecked={prompt?.enabled ?? true}>
        Give it to every run
      </Checkbox>
    </Form>
  );
}
