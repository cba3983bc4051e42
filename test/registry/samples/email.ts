import { hashPassword } from "#bus/sign-in";
import { SERVER, TOOLSETS } from "#kernel";
import { EMAIL, fakeNetwork } from "#test";
import { issueLink } from "../../../src/bus/sign-in/mailed-links.ts";
import { after, OTHERS_WORDS } from "../scene.ts";

const network = fakeNetwork(() => ({ body: { ErrorCode: 0, MessageID: "one", Message: "OK" } }));
export const options = { toolsets: [...TOOLSETS], network };

const settings = { provider: "postmark", ...EMAIL };
const setUp = ({ admin }) => admin("set_email_settings", settings);
const hello = { to: ["ada@example.org"], subject: "the weekly report", text: "it is ready" };
const address = "olive@example.org";
const password = "a long password";

export const samples = {
  send_email: after(setUp, hello),
  list_sent_emails: after((scene) => setUp(scene).then(() => scene.codex.call("send_email", hello))),
  check_email: after(({ claude }) =>
    claude.call("save_message", { source: "email", text: OTHERS_WORDS, from: OTHERS_WORDS, visibility: "workspace" }),
  ),
  get_email_settings: after(setUp),
  set_email_settings: settings,
  clear_email_settings: after(setUp),
  test_email: after(setUp, { to: address }),
  start_receiving_email: after(setUp),
  stop_receiving_email: after(setUp),

  get_email_address: {},
  async change_email_address(scene) {
    await setUp(scene);
    const row = { member: "owner", hash: await hashPassword(password) };
    await scene.app.services.write(SERVER, ({ db }) =>
      db
        .insertInto("passwords")
        .values(row)
        .onConflict((conflict) => conflict.column("member").doUpdateSet(row))
        .execute(),
    );
    return { address, password };
  },
  async confirm_email_address({ app }) {
    const link = { member: "owner", purpose: "confirm", address, expires_at: Number.MAX_SAFE_INTEGER };
    return { token: (await app.services.write(SERVER, (change) => issueLink(change, link))).split("#")[1] };
  },
  remove_email_address: {},
};
