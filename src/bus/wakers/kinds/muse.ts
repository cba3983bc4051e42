import { z } from "zod";
import { MINUTE, SECOND } from "#kernel";
import { jsonOf } from "#runtime";
import { envelopeOf } from "../content.ts";
import { exchange, under } from "../exchange.ts";
import { defineWaker, WakeError } from "../waker.ts";
import { address, bearerToken } from "./fields.ts";

const JobId = z.string().regex(/^\w[\w.:-]{0,199}$/);
const Started = z.union([
  z.object({ id: JobId }),
  z.object({ job_id: JobId }).transform(({ job_id }) => ({ id: job_id })),
]);
const Result = z.object({
  status: z.string(),
  text: z.string().nullish(),
  error: z.string().nullish().catch(null),
  progress: z.array(z.string()).optional().catch(undefined),
});

const authorization = (key: string | undefined): Record<string, string> =>
  key ? { authorization: `Bearer ${key}` } : {};

/** Hands each request to the jobs API of a Muse bridge, and stores the job's answer as the reply. */
export const muse = defineWaker({
  kind: "muse",
  hears: ["request"],
  offer: {
    label: "Muse bridge (unofficial)",
    note: "The bridge is a separate, unofficial project that drives Muse's website. Using it may break Meta's terms.",
  },
  options: z.object({
    bridge_url: address("Bridge URL"),
    api_key: bearerToken("Bridge key").optional(),
    job_timeout_seconds: z.int().min(1).max(86_400).default(900).meta({ title: "Seconds that a job may take" }),
  }),
  retryDelaysMs: [SECOND, 10 * SECOND, MINUTE, 5 * MINUTE],
  isRepeatable: false,
  pollEveryMs: SECOND,

  async wake([wake], call) {
    const { bridge_url, api_key, job_timeout_seconds } = call.options;
    const prompt = `${envelopeOf(wake)}\nIf you have no such tool, answer here: your answer is sent as the reply.`;
    const response = await exchange(call, under(bridge_url, "/v1/jobs"), {
      headers: { ...authorization(api_key), "idempotency-key": wake.id },
      body: JSON.stringify({ prompt, timeout_seconds: job_timeout_seconds }),
      allowLoopback: true,
    });
    const started = Started.safeParse(jsonOf(response)).data;
    if (!started) throw new WakeError("permanent", "the bridge's answer names no job");
    return started.id;
  },

  async poll({ ref }, call) {
    const { bridge_url, api_key } = call.options;
    const response = await exchange(call, under(bridge_url, `/v1/jobs/${ref}/result`), {
      method: "GET",
      headers: authorization(api_key),
      maxBytes: 1 << 20,
      allowLoopback: true,
    });
    const result = Result.safeParse(jsonOf(response)).data;
    if (!result) throw new WakeError("permanent", "the bridge's answer is not a job's result");

    const { status, text, error, progress } = result;
    if (status === "completed" && text?.trim()) return { state: "replied", text, progress };
    if (status === "completed") return { state: "failed", reason: "its job ended without an answer", progress };
    if (!["failed", "cancelled", "expired"].includes(status)) return { state: "running", progress };
    return { state: "failed", reason: `its job ended as ${status}${error ? `: ${error}` : ""}`, progress };
  },
});
