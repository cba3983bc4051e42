// What a card writes on GitHub: its issue, and a comment for each request for changes.
import { z } from "zod";
import { HOUR, HttpUrl, isoTime, MINUTE, truncate } from "#kernel";
import type { JobRun } from "#runtime";
import { amend, briefOf, updateOnGitHub } from "./cards.ts";
import { GitHubFailure, type RepositoryApi } from "./github-api.ts";
import type { Card, Comment, OnGitHub } from "./kind.ts";
import type { Repository } from "./repository.ts";

/** A post whose answer was lost has had this long to appear in GitHub's list. */
const SETTLING_MS = MINUTE;
const MAX_ISSUE_TITLE = 256;

const Posted = z.object({ body: z.string().nullish() });
const GitHubIssue = Posted.extend({ number: z.int(), html_url: HttpUrl });

interface Post<Made> {
  /** Takes the post, and lists those like it. */
  path: string;
  query?: Record<string, string>;
  shape: z.ZodType<Made>;
  sent: { body: string; [field: string]: unknown };
  marker: string;
  /** False once another server has made it. */
  isDue(github: OnGitHub): boolean;
  done(made: Made): Partial<OnGitHub>;
}

/** GitHub takes no idempotency key. So each try is recorded first, and one whose outcome is unknown is looked for. */
async function postOnce<Made extends z.output<typeof Posted>>(
  run: JobRun,
  api: RepositoryApi,
  card: Card,
  { path, query, shape, sent, marker, isDue, done }: Post<Made>,
): Promise<void> {
  const { asked_at } = card.data.github;
  const settle = (github: Partial<OnGitHub>, error?: null) =>
    amend(run, card, async (change, current) => {
      if (isDue(current.data.github)) await updateOnGitHub(change, current, { ...github, asked_at: null }, error);
    });

  if (asked_at !== null) {
    const since = isoTime(asked_at - HOUR).replace(/\.\d+/, "");
    const made = (await api.list(path, shape, { ...query, since })).find(({ body }) => body?.includes(marker));
    if (made) return settle(done(made), null);
    if (run.services.clock() < asked_at + SETTLING_MS) return;
  }
  const isOurTurn = await amend(run, card, async (change, current) => {
    const { github } = current.data;
    return isDue(github) && github.asked_at === asked_at && updateOnGitHub(change, current, { asked_at: change.now });
  });
  if (!isOurTurn) return;

  const made = await api
    .call("POST", path, shape, { ...sent, body: `${sent.body}\n<!-- ${marker} -->` })
    .catch(async (error) => {
      if (error instanceof GitHubFailure && error.isRefusal) await settle({});
      throw error;
    });
  await settle(done(made), null);
}

export function openIssue(run: JobRun, api: RepositoryApi, card: Card, { api_url, repository, label }: Repository) {
  const credit = `Asked for by ${card.owner} and approved by ${card.data.approved_by} in agent-bus.`;
  const body = `${briefOf(run.services.settings, card)}\n\n---\n${credit}`.trimStart();
  return postOnce(run, api, card, {
    path: "/issues",
    query: { state: "all", sort: "created", direction: "asc" },
    shape: GitHubIssue,
    sent: { title: truncate(card.title, MAX_ISSUE_TITLE), body, labels: [label] },
    marker: card.data.github.marker,
    isDue: ({ issue }) => issue === null,
    done: ({ number, html_url: url }) => ({ issue: { api_url, repository, number, url } }),
  });
}

export const postComment = (run: JobRun, api: RepositoryApi, card: Card, { number, text, marker }: Comment) =>
  postOnce(run, api, card, {
    path: `/issues/${number}/comments`,
    shape: Posted,
    sent: { body: text },
    marker,
    isDue: ({ comment }) => comment?.marker === marker,
    done: () => ({ comment: null }),
  });
