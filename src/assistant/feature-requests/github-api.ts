import { z } from "zod";
import { conceal } from "#assistant/vault";
import { HOUR, MINUTE, messageOf, preview, SECOND } from "#kernel";
import { type GuardedRequest, type GuardedResponse, jsonOf, RefusedUrl, type Services, Unreachable } from "#runtime";
import { TOKEN } from "./repository.ts";

const MAX_PAGES = 10;
const MAX_REDIRECTS = 3;

const REDIRECTS = new Set([301, 302, 307, 308]);

type Traits = { isRefusal?: boolean; quietUntil?: number; isOpenEnded?: boolean };
type Method = GuardedRequest["method"];

/** Its message is for the card. */
export class GitHubFailure extends Error {
  /** GitHub did nothing. After any other failure, it may have done what was asked. */
  readonly isRefusal: boolean;
  /** A rate limit holds until then. */
  readonly quietUntil: number | undefined;
  /** GitHub did not say how long the limit holds. */
  readonly isOpenEnded: boolean;

  constructor(message: string, { isRefusal = true, quietUntil, isOpenEnded = false }: Traits = {}) {
    super(message);
    this.isRefusal = isRefusal;
    this.quietUntil = quietUntil;
    this.isOpenEnded = isOpenEnded;
  }
}

export const rateLimited = (quietUntil: number, isOpenEnded = false) =>
  new GitHubFailure("GitHub's rate limit is reached. This goes on when it lifts.", { quietUntil, isOpenEnded });

const ADVICE: Record<number, string> = {
  301: "The repository has moved.",
  401: `Replace the secret ${TOKEN}.`,
  403: "Check the token's permissions.",
  404: "Check the repository's name, and that the token can see it.",
};

const Complaint = z.object({ message: z.string() }).catch({ message: "no reason given" });

/** By GitHub's own order of precedence. A secondary limit may come with no header at all. */
function waitAsked({ status, headers }: GuardedResponse, said: string, now: number): number | "unsaid" | undefined {
  if (status !== 403 && status !== 429) return undefined;
  if (Number(headers.get("retry-after")) > 0) return Number(headers.get("retry-after")) * SECOND;
  if (headers.get("x-ratelimit-remaining") === "0")
    return Math.max(SECOND, Number(headers.get("x-ratelimit-reset")) * SECOND - now || MINUTE);
  return status === 429 || /rate limit/i.test(said) ? "unsaid" : undefined;
}

/** GitHub's REST API, within one repository. */
export function repositoryApi({ fetch, clock }: Services, root: string, token: string, signal: AbortSignal) {
  /** A repository that was renamed or handed over redirects. The token follows that only within the same GitHub. */
  async function send(method: Method, url: string, sent?: object, redirects = MAX_REDIRECTS): Promise<GuardedResponse> {
    const response = await fetch(url, {
      method,
      headers: {
        accept: "application/vnd.github+json",
        authorization: `Bearer ${token}`,
        "content-type": "application/json",
        "user-agent": "agent-bus",
        "x-github-api-version": "2022-11-28",
      },
      body: sent && JSON.stringify(sent),
      timeoutMs: 20 * SECOND,
      maxBytes: 16 << 20,
      allowLoopback: true,
      signal,
    }).catch((error) => {
      const isRefusal = error instanceof RefusedUrl || error instanceof Unreachable;
      throw new GitHubFailure(`GitHub gave no answer: ${quote(messageOf(error))}.`, { isRefusal });
    });
    const location = REDIRECTS.has(response.status) && response.headers.get("location");
    const next = location ? URL.parse(location, url) : null;
    return redirects > 0 && next?.origin === new URL(root).origin
      ? send(method, next.href, sent, redirects - 1)
      : response;
  }

  async function exchange<Shape>(method: Method, path: string, shape: z.ZodType<Shape>, sent?: object) {
    const response = await send(method, root + path, sent);
    const { status, headers } = response;
    const body = jsonOf(response);
    if (status >= 300) {
      const said = quote(Complaint.parse(body).message);
      const wait = waitAsked(response, said, clock());
      if (wait === "unsaid") throw rateLimited(clock() + MINUTE, true);
      if (wait) throw rateLimited(clock() + Math.min(wait, HOUR));
      throw new GitHubFailure(`GitHub answered ${status}: ${said}. ${ADVICE[status] ?? ""}`.trim(), {
        isRefusal: status < 500,
      });
    }
    const { success, data } = shape.safeParse(body);
    if (!success)
      throw new GitHubFailure("That answer is not from GitHub's API. Check its address.", { isRefusal: false });
    return { data, hasNextPage: /rel="next"/.test(headers.get("link") ?? "") };
  }

  const quote = (text: string) => preview(conceal(text, [{ name: TOKEN, value: token }]), 300).replace(/\.$/, "");

  return {
    call: async <Shape>(...request: Parameters<typeof exchange<Shape>>) => (await exchange(...request)).data,

    /** Pages are counted here, so that the token follows no address from a Link header. */
    async list<Row>(path: string, row: z.ZodType<Row>, query: Record<string, string> = {}): Promise<Row[]> {
      const rows: Row[] = [];
      for (let page = 1; page <= MAX_PAGES; page++) {
        const search = new URLSearchParams({ ...query, per_page: "100", page: String(page) });
        const { data, hasNextPage } = await exchange("GET", `${path}?${search}`, z.array(row));
        rows.push(...data);
        if (!hasNextPage) return rows;
      }
      throw new GitHubFailure(`GitHub has more than ${MAX_PAGES * 100} entries to look through for this.`);
    },
  };
}

export type RepositoryApi = ReturnType<typeof repositoryApi>;
