import { write } from "../../api/operations.ts";
import { useMe } from "../../api/session.ts";
import { TextArea, TextField } from "../../ui/fields.tsx";
import { Form, type Values } from "../../ui/form.tsx";
import { Panel } from "../../ui/page.tsx";
import { Loaded } from "../../ui/states.tsx";
import { toast } from "../../ui/toast.tsx";
import { usePeople } from "./people.tsx";

async function save({ text }: Values) {
  await write("PUT /me/profile", { display_name: text("display_name"), description: text("description") });
  toast("Profile saved.");
}

export default function ProfilePanel() {
  const { name } = useMe();
  const query = usePeople();
  return (
    <Panel title="Profile" about={`People and agents reach you as @${name}. They read this to decide whom to ask.`}>
      <Loaded query={{ ...query, data: query.data?.people.find((person) => person.name === name) }}>
        {({ display_name, description }) => (
          <Form submit="Save profile" look="plain" action={save}>
            <TextField
              label="Full name"
              name="display_name"
              defaultValue={display_name ?? ""}
              maxLength={80}
              autoComplete="name"
            />
            <TextArea label="What you do" name="description" defaultValue={description} maxLength={500} />
          </Form>
        )}
      </Loaded>
    </Panel>
  );
}
