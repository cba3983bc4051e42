import { z } from "zod";
import { failureOf, OutsideText, outsideText } from "#assistant/tools";
import { conceal, destinationOf, fillSecrets } from "#assistant/vault";
import { invalid, SECOND, USER_AGENT } from "#kernel";
import { type GuardedResponse, inThread, type Session } from "#runtime";

const LIMITS = { timeoutMs: 30 * SECOND, maxBytes: 2 << 20, truncate: true, redirects: 5 };
const TEXTUAL = /^(text\/|$)|json|xml|javascript|yaml|urlencoded/;
/** With `host`, a request that passed the checks for one site could reach another at the same address. */
const SET_BY_US = /^(host|connection|content-length|transfer-encoding|accept-encoding|upgrade|expect|keep-alive)$/;
const HEADER_VALUE = /^[\t\x20-\x7e]*$/;

export const Method = z
  .string()
  .toUpperCase()
  .pipe(z.enum(["GET", "POST", "PUT", "PATCH", "DELETE"]));

export const RequestHeaders = z
  .record(z.string(), z.string().max(8000).regex(HEADER_VALUE, "must be one line of ASCII"))
  .transform((given, context) => {
    const fields = Object.entries(given).map(([name, value]) => [name.trim().toLowerCase(), value] as const);
    for (const [name] of fields) {
      if (!/^[\w-]{1,100}$/.test(name)) context.addIssue("may be named with letters, digits, - and _ only");
      else if (SET_BY_US.test(name)) context.addIssue(`may not include ${name}, which the server sets`);
    }
    return Object.fromEntries(fields);
  });

export const Answer = z.object({ status: z.int(), content_type: z.string(), ...OutsideText.shape });

interface Request {
  method: z.output<typeof Method>;
  url: string;
  headers: Record<string, string>;
  body: string | undefined;
  /** A page comes as it is, and not as Markdown. */
  isRaw?: boolean;
  allowLoopback?: boolean;
}

/** One request for a tool. Secrets are filled in on the way out, and taken out of whatever comes back. */
export async function exchange(session: Session, tool: string, request: Request): Promise<z.input<typeof Answer>> {
  const { method, body, isRaw, allowLoopback } = request;
  const { host } = destinationOf(request.url);
  const { url, headers, revealed } = await fillSecrets(session, tool, request);
  if (!Object.values(headers).every((value) => HEADER_VALUE.test(value)))
    throw invalid("A secret in a header must be one line of ASCII. Nothing was sent.");
  const hide = (text: string) => conceal(text, revealed);

  const response = await session.services
    .fetch(url, {
      ...{ ...LIMITS, method, body, allowLoopback },
      headers: { "user-agent": USER_AGENT, "accept-encoding": "identity", ...headers },
      signal: session.hangUp(),
    })
    .catch((error) => Promise.reject(failureOf(error, host, hide)));

  const contentType = response.headers.get("content-type")?.toLowerCase() ?? "";
  const [type = ""] = /^[\w.+-]{1,50}\/[\w.+-]{1,100}/.exec(contentType) ?? [];
  const text = hide(await textOf(response, type));
  // A page that is beyond the converter is still of use as it is.
  const shown = type === "text/html" && !isRaw ? await inThread("page-worker.js", text).catch(() => text) : text;
  return { status: response.status, content_type: type, ...outsideText(shown) };
}

async function textOf({ headers, body }: GuardedResponse, type: string): Promise<string> {
  if (!TEXTUAL.test(type)) return `(${body.length} bytes that are not text)`;
  const transportLayerEncodingLabel = /charset="?([\w:-]+)/i.exec(headers.get("content-type") ?? "")?.[1];
  const { decodeBuffer } = await import("encoding-sniffer");
  return decodeBuffer(body, { transportLayerEncodingLabel, defaultEncoding: "utf-8" });
}
