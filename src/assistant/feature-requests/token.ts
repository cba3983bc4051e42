// A token goes only to the GitHub that it was saved for.
import { allSecrets, listsHost, type SecretRow } from "#assistant/vault";
import { sha256 } from "#kernel";
import { type Change, serverState, type View } from "#runtime";
import { connected, TOKEN } from "./repository.ts";

/** A value is sealed anew each time it is saved, so saving one frees it. */
const tie = serverState<{ seal: string; origin: string }>("github_token_origin");

async function originOf({ db }: View, { sealed }: SecretRow) {
  const tied = await tie.get(db);
  return tied?.seal === sha256(sealed) ? tied.origin : undefined;
}

/** Before the connection changes or ends: the token that is saved now stays with the address that is set now. */
export async function tieToken(change: Change): Promise<void> {
  const github = await connected.get(change.db);
  const secret = (await allSecrets(change)).find(({ name }) => name === TOKEN);
  if (github && secret && !(await originOf(change, secret)))
    await tie.set(change.db, { seal: sha256(secret.sealed), origin: new URL(github.api_url).origin });
}

/** The other GitHub that the token was saved for, if it may not go to this one. */
export async function foreignOrigin(view: View, secret: SecretRow, api: URL): Promise<string | undefined> {
  const origin = await originOf(view, secret);
  return origin === api.origin || listsHost(secret, api) ? undefined : origin;
}
