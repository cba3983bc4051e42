import { useQuery } from "@tanstack/react-query";
import { useLocation } from "@tanstack/react-router";
import { request } from "../../api/client.ts";
import { ButtonLink } from "../../ui/button.tsx";
import { Checkbox, NameField, TextField } from "../../ui/fields.tsx";
import { Form, type Values } from "../../ui/form.tsx";
import { Doorway } from "../sign-in/doorway.tsx";
import { NewPasswordFields, newPasswordIn } from "../sign-in/new-password.tsx";

type Standing =
  { status: "ok"; invited_by: string; email?: string } | { status: "invalid" | "expired" | "used_up"; detail: string };

export default function JoinPage({ signedInAs }: { signedInAs?: string }) {
  const token = useLocation({ select: ({ hash }) => hash });
  const { data: invite, error } = useQuery({
    queryKey: ["invite", token],
    queryFn: () => request<Standing>("POST", "/join/check", { token }),
  });

  async function join(values: Values) {
    const names = { name: values.text("name"), display_name: values.text("display_name") };
    const keep_email = values.ticked("keep_email").length > 0;
    await request("POST", "/join", { token, ...names, keep_email, password: newPasswordIn(values) });
    location.replace("/chat");
  }

  if (!invite) return error && <Doorway title="This invite cannot be checked" about={error.message} />;
  if (invite.status !== "ok") {
    return (
      <Doorway title="This invite does not work" about={invite.detail}>
        <ButtonLink to="/">{signedInAs ? "Go to the workspace" : "Sign in, if you have joined"}</ButtonLink>
      </Doorway>
    );
  }
  if (signedInAs) {
    return (
      <Doorway
        title={`You are signed in as ${signedInAs}`}
        about="This invite works. Pass it on, or sign out and open it again to join as someone else."
      >
        <ButtonLink to="/">Go to the workspace</ButtonLink>
      </Doorway>
    );
  }
  return (
    <Doorway
      title="Join the workspace"
      about={`You were invited by ${invite.invited_by} to work with this team and its agents.`}
    >
      <Form submit="Join" action={join}>
        <NameField
          label="User name"
          placeholder="ada"
          hint="To sign in and be @mentioned; it cannot be changed. A letter, then letters, digits, - and _."
          autoComplete="username"
        />
        <TextField label="Full name" name="display_name" hint="Optional." maxLength={80} autoComplete="name" />
        <NewPasswordFields />
        {invite.email && (
          <Checkbox name="keep_email">
            <span className="min-w-0 text-[13px] wrap-anywhere">Send my sign-in and reset links to {invite.email}</span>
          </Checkbox>
        )}
      </Form>
    </Doorway>
  );
}
