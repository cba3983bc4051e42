// What a sender can do with a webhook's address.
import { createHmac } from "node:crypto";
import { inputFrom } from "#assistant/http-tools";
import {
  type AutomationRow,
  armed,
  type FiringRow,
  findFiringByKey,
  fire,
  firingsOf,
  matches,
  problemsForTool,
  secretsOf,
  skipped,
} from "#automation/automations";
import { BusError, MINUTE, notFound, preview, SECOND, SERVER, secretsMatch, sha256, unauthorized } from "#kernel";
import { type JobRun, type Problem, problemsOf, type View } from "#runtime";
import { payloadOf } from "./payloads.ts";
import { type Hook, occasionOf, WEBHOOK } from "./trigger.ts";

const CALLS_PER_MINUTE = 120;
const LISTED_PROBLEMS = 50;
const DELIVERY_HEADERS = ["idempotency-key", "x-github-delivery", "webhook-id"];

interface Delivery {
  token: string;
  header(name: string): string | undefined;
  /** As it arrived, which is what a signature covers. */
  body(): Promise<Uint8Array>;
}

type Receipt =
  | { kind: "ping" }
  | { kind: "rejected"; detail: string; fields: Problem[] }
  | { kind: "accepted" | "duplicate"; firing: FiringRow; automation: AutomationRow; isAwaited: boolean };

const closed = () => notFound("This webhook is switched off, or its address is wrong.");

function authenticate({ auth }: Hook, secret: string, { header }: Delivery, body: Uint8Array) {
  if (auth === "github") {
    const expected = `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`;
    if (secretsMatch(header("x-hub-signature-256") ?? "", expected)) return;
    throw unauthorized("Sign the body with the webhook's secret, and send `X-Hub-Signature-256: sha256=...`.");
  }
  const offered = [header("x-webhook-secret"), header("authorization")?.replace(/^Bearer +/i, "")];
  if (auth === "none" || offered.some((given) => secretsMatch(given ?? "", secret))) return;
  throw unauthorized("Send the webhook's secret as `Authorization: Bearer ...` or `X-Webhook-Secret`.");
}

async function checkRate({ db, now }: View, { id }: AutomationRow) {
  const latest = firingsOf(db, id).select("created_at").orderBy("seq", "desc");
  const oldestCounted = await latest
    .limit(1)
    .offset(CALLS_PER_MINUTE - 1)
    .executeTakeFirst();
  const waitMs = oldestCounted ? oldestCounted.created_at + MINUTE - now : 0;
  if (waitMs <= 0) return;
  const retryAfterSeconds = Math.ceil(waitMs / SECOND);
  const detail = `A webhook takes ${CALLS_PER_MINUTE} calls a minute. Try again in ${retryAfterSeconds} s.`;
  throw new BusError("rate_limited", detail, { retryAfterSeconds });
}

type Server = Pick<JobRun, "services" | "dispatcher">;

/** What the filter leaves out need not fit the schema: one address often takes several kinds of event. */
async function examine({ dispatcher }: Server, automation: AutomationRow, hook: Hook, body: Uint8Array, type?: string) {
  let payload: Record<string, unknown> = {};
  try {
    payload = payloadOf(body, type);
    if (!matches(hook.match, payload)) return { payload, isIgnored: true };
    const misfits = hook.schema ? problemsOf(inputFrom(hook.schema), payload) : [];
    const problems = misfits.length > 0 ? misfits : await problemsForTool(dispatcher, automation, payload);
    const fields = problems.slice(0, LISTED_PROBLEMS);
    const listed = fields.map(({ field, message }) => `${field} ${message}`.trim()).join("; ");
    return { payload, refusal: listed ? { detail: `${listed}. Correct that and try again.`, fields } : undefined };
  } catch (error) {
    if (!(error instanceof BusError)) throw error;
    return { payload, refusal: { detail: error.message, fields: [] } };
  }
}

/** A sender without the secret leaves no trace. One with a bad payload leaves a line in the log, and starts nothing. */
export async function receive(server: Server, delivery: Delivery): Promise<Receipt> {
  const { services } = server;
  const { token, header } = delivery;
  const automation = await armed(services.db, WEBHOOK)
    .selectAll()
    .where("trigger_key", "=", sha256(token))
    .executeTakeFirst();
  if (!automation) throw closed();
  const hook: Hook = JSON.parse(automation.trigger_config);
  const body = await delivery.body();
  authenticate(hook, secretsOf(services, automation).secret ?? "", delivery, body);
  const event = header("x-github-event");
  if (event === "ping") return { kind: "ping" };

  const deliveryId = DELIVERY_HEADERS.map(header).find(Boolean);
  const key = deliveryId && sha256(deliveryId);
  const repeatIn = async ({ db }: View) => (key ? findFiringByKey(db, automation.id, key) : undefined);
  const admit = async (view: View) => (await repeatIn(view)) ?? (await checkRate(view, automation));
  const receipt = { automation, isAwaited: hook.respond === true };
  // First without the write lock, so that a flood never holds up members' writes.
  const known = await admit(services.view(SERVER));
  if (known) return { ...receipt, kind: "duplicate", firing: known };

  const { payload, refusal, isIgnored } = await examine(server, automation, hook, body, header("content-type"));
  const occasion = occasionOf(hook, payload, event ? `GitHub: ${preview(event, 60)}` : "A call");
  return services.write(SERVER, async (change): Promise<Receipt> => {
    const earlier = await admit(change);
    if (earlier) return { ...receipt, kind: "duplicate", firing: earlier };
    if (refusal) {
      // Without the key, so that the sender can correct it and deliver it again.
      await fire(change, automation.id, { ...occasion, ending: { status: "rejected", outcome: refusal.detail } });
      return { kind: "rejected", ...refusal };
    }
    const ending = isIgnored ? skipped("The payload does not match the filter.") : undefined;
    const firing = await fire(change, automation.id, { ...occasion, key, ending });
    if (!firing) throw closed();
    return { ...receipt, kind: "accepted", firing };
  });
}
