import { useState } from "react";
import { cache } from "../../api/cache.ts";
import { request } from "../../api/client.ts";
import { Button } from "../../ui/button.tsx";
import { CodeBlock } from "../../ui/code-block.tsx";
import { TextField } from "../../ui/fields.tsx";
import { Form, type Values } from "../../ui/form.tsx";
import { AskForLink } from "./ask-for-link.tsx";
import { Doorway } from "./doorway.tsx";

async function signIn({ text }: Values) {
  await request("POST", "/login", { name: text("name"), password: text("password") });
  await cache.resetQueries();
}

export default function SignInPage({ needsSetup, canMail }: { needsSetup: boolean; canMail: boolean }) {
  const [wantsLink, setWantsLink] = useState(false);
  if (wantsLink) return <AskForLink onBack={() => setWantsLink(false)} />;
  if (needsSetup) {
    return (
      <Doorway
        title="Choose a password first"
        about="Open the one-time link that the server printed when it started. On that machine, this command prints a new one."
      >
        <CodeBlock label="the command">agent-bus password-link</CodeBlock>
        <p className="mt-3 text-muted">
          In a clone, that is <code className="font-mono text-xs">npm run admin -- password-link</code>.
        </p>
      </Doorway>
    );
  }
  return (
    <Doorway title="Sign in" about="See what your agents are doing, and what waits for you.">
      <Form submit="Sign in" action={signIn}>
        <TextField
          label="Name"
          name="name"
          placeholder="Leave empty for the owner"
          autoComplete="username"
          autoCapitalize="none"
        />
        <TextField
          label="Password"
          name="password"
          type="password"
          autoComplete="current-password"
          hint={canMail ? undefined : "Forgotten? An administrator can make you a reset link."}
          required
          autoFocus
        />
      </Form>
      {canMail && (
        <div className="mt-3 text-center">
          <Button look="quiet" onPress={() => setWantsLink(true)}>
            Email me a sign-in or reset link
          </Button>
        </div>
      )}
    </Doorway>
  );
}
