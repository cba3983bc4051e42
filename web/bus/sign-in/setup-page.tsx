import { request } from "../../api/client.ts";
import { Form, type Values } from "../../ui/form.tsx";
import { Doorway } from "./doorway.tsx";
import { NewPasswordFields, newPasswordIn } from "./new-password.tsx";

async function choose(values: Values) {
  await request("POST", "/setup", { token: location.hash.slice(1), password: newPasswordIn(values) });
  location.replace("/chat");
}

export default function SetupPage() {
  return (
    <Doorway
      title="Choose your password"
      about="Only someone signed in here can approve a plan or a result. Keep it from your agents."
    >
      <Form submit="Save and sign in" action={choose}>
        <NewPasswordFields />
      </Form>
    </Doorway>
  );
}
