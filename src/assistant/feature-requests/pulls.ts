import { z } from "zod";
import { HttpUrl, preview, wellFormed } from "#kernel";
import type { RepositoryApi } from "./github-api.ts";
import type { Issue, Pull } from "./kind.ts";

const Line = z.string().transform((text) => preview(wellFormed(text), 300));

const Reference = z.object({
  number: z.int(),
  state: z.string(),
  body: z.string().nullish(),
  repository_url: z.string(),
  pull_request: z.object({ merged_at: z.string().nullish() }).optional(),
});
type Reference = z.output<typeof Reference>;

const TimelineEvent = z.object({
  event: z.string().optional(),
  source: z.object({ issue: Reference.optional() }).nullish(),
});

const Branch = z.object({ ref: Line, sha: Line, repo: z.object({ id: z.number() }).nullable() });

const PullRequest = z
  .object({
    number: z.int(),
    html_url: HttpUrl,
    title: Line,
    user: z.object({ login: Line }).nullable(),
    state: z.enum(["open", "closed"]),
    draft: z.boolean().optional(),
    merged: z.boolean(),
    head: Branch,
    base: Branch,
    additions: z.int(),
    deletions: z.int(),
    changed_files: z.int(),
  })
  .transform(
    ({
      number,
      html_url,
      title,
      user,
      state,
      draft,
      merged,
      head,
      base,
      additions,
      deletions,
      changed_files,
    }): Pull => ({
      ...{ number, url: html_url, title, author: user?.login ?? "ghost" },
      state: merged ? "merged" : state === "open" && draft ? "draft" : state,
      ...{ sha: head.sha, base: base.ref, is_from_fork: head.repo?.id !== base.repo?.id },
      ...{ additions, deletions, files: changed_files },
    }),
  );

/** GitHub's closing keywords, before any of the ways to name an issue. */
const closes = ({ body }: Reference, { number }: Issue) =>
  new RegExp(`\\b(close[sd]?|fix(e[sd])?|resolve[sd]?):? +(\\S{0,200}#|\\S{1,200}/issues/)${number}\\b`, "i").test(
    body ?? "",
  );

/**
 * The pull request that answers an issue, among those in its repository that refer to it. One that says it closes the
 * issue comes first, then the one that was followed so far, then the earliest.
 */
export async function findPull(api: RepositoryApi, issue: Issue, followed: Pull | null) {
  const events = await api.list(`/issues/${issue.number}/timeline`, TimelineEvent);
  const isClosed = events.findLast(({ event }) => event === "closed" || event === "reopened")?.event === "closed";
  const rank = (each: Reference) => 2 * Number(closes(each, issue)) + Number(each.number === followed?.number);
  const [best] = events
    .flatMap(({ event, source }) => (event === "cross-referenced" && source?.issue?.pull_request ? [source.issue] : []))
    .filter(({ repository_url }) => repository_url.toLowerCase().endsWith(`/repos/${issue.repository.toLowerCase()}`))
    // A merged one that only mentioned the issue in passing has not shipped it.
    .filter((each) => each.state === "open" || (each.pull_request?.merged_at && (isClosed || rank(each) > 0)))
    .sort((one, other) => rank(other) - rank(one));
  return { pull: best ? await api.call("GET", `/pulls/${best.number}`, PullRequest) : null, isClosed };
}

/** GitHub refuses if the head is no longer that commit. */
export async function squash(api: RepositoryApi, pull: Pull): Promise<Pull> {
  const merged = z.object({ merged: z.literal(true) });
  await api.call("PUT", `/pulls/${pull.number}/merge`, merged, { sha: pull.sha, merge_method: "squash" });
  return { ...pull, state: "merged" };
}
