import { request } from "../../api/client.ts";
import { ButtonLink } from "../../ui/button.tsx";
import { Form } from "../../ui/form.tsx";
import { Doorway } from "./doorway.tsx";
import { leave } from "./sign-out.ts";

/** It waits for a click, because mail scanners open links and would spend this one. */
export default function LinkPage({ signedInAs }: { signedInAs?: string }) {
  async function follow() {
    await request("POST", "/login/link", { token: location.hash.slice(1) });
    if (signedInAs) leave();
    else location.replace("/chat");
  }
  const about = signedInAs
    ? `This browser is signed in as ${signedInAs}. Going on signs it in as whoever the link was mailed to.`
    : "This link works once. Go on only if you asked for it.";
  return (
    <Doorway title="Sign in by link" about={about}>
      <Form submit="Sign in" action={follow} />
      <div className="mt-3 text-center">
        <ButtonLink look="quiet" to="/">
          Cancel
        </ButtonLink>
      </div>
    </Doorway>
  );
}
