import { useState } from "react";
import { request } from "../../api/client.ts";
import { Button } from "../../ui/button.tsx";
import { Checkbox, TextField } from "../../ui/fields.tsx";
import { Form, type Values } from "../../ui/form.tsx";
import { Doorway } from "./doorway.tsx";

export function AskForLink({ onBack }: { onBack(): void }) {
  const [askedFor, setAskedFor] = useState<string>();
  async function ask({ text }: Values) {
    await request("POST", "/login/request", { email: text("email"), purpose: text("purpose") });
    setAskedFor(text("email"));
  }
  const back = (
    <div className="mt-3 text-center">
      <Button look="quiet" onPress={onBack}>
        Sign in with a password
      </Button>
    </div>
  );
  if (askedFor) {
    return (
      <Doorway title="Check your email" about={`If someone here has the address ${askedFor}, a link is on its way.`}>
        {back}
      </Doorway>
    );
  }
  return (
    <Doorway title="Get a link by email" about="It goes to the address that you confirmed in Settings.">
      <Form submit="Send the link" action={ask}>
        <TextField label="Email address" name="email" type="email" autoComplete="email" required autoFocus />
        <Checkbox name="purpose" value="reset">
          Let me choose a new password
        </Checkbox>
      </Form>
      {back}
    </Doorway>
  );
}
