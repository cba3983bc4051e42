// One job for each card on GitHub. It compares the card with GitHub and does what is missing, so it is safe to repeat.
import { z } from "zod";
import { findUsableSecret, readSecret } from "#assistant/vault";
import { HOUR, HttpUrl, isoTime, MINUTE, truncate } from "#kernel";
import { type Change, type JobRun, job, serverState } from "#runtime";
import { briefOf, findRequest } from "./cards.ts";
import { GitHubFailure, type RepositoryApi, rateLimited, repositoryApi } from "./github-api.ts";
import { type Card, type Issue, isOnGitHub, type OnGitHub, revisionOf } from "./kind.ts";
import { showPull, updateOnGitHub } from "./merge-gate.ts";
import { findPull, squash } from "./pulls.ts";
import { connected, type Repository, TOKEN, tokenHolder } from "./repository.ts";

/** An issue whose answer was lost has had this long to appear in GitHub's list. */
const SETTLING_MS = MINUTE;
const MAX_ISSUE_TITLE = 256;

const quietUntil = serverState<number>("github_quiet_until");

/** One lane, because GitHub asks for requests to be made one after another. */
export const follow = (change: Change, id: string, at = change.now) =>
  change.schedule(following, id, { at, key: id, lane: "github" });

/** The longer a card has not changed, the less often GitHub is asked. */
const pauseAfter = (idleMs: number) => Math.min(Math.max(idleMs / 10, 2 * MINUTE), HOUR);

/** Changes the card as it is by then, unless it has been moved since GitHub was asked. */
const amend = <T>({ services, actor }: JobRun, { id, data }: Card, work: (change: Change, card: Card) => Promise<T>) =>
  services.write(actor, async (change) => {
    const card = await findRequest(change.db, id);
    return isOnGitHub(card) && card.data.github.marker === data.github.marker ? work(change, card) : undefined;
  });

export const following = job<string>({
  kind: "feature_requests.follow",
  async run(run, id): Promise<void> {
    const card = await findRequest(run.services.db, id);
    if (!isOnGitHub(card)) return;
    const failure = await catchUp(run, card).then(
      () => undefined,
      (error) => (error instanceof GitHubFailure && !run.signal.aborted ? error : Promise.reject(error)),
    );
    await amend(run, card, async (change, current) => {
      const { updated_at } = failure ? await updateOnGitHub(change, current, {}, failure.message) : current;
      if (failure?.quietUntil) await quietUntil.set(change.db, failure.quietUntil);
      if (await connected.get(change.db))
        follow(change, id, failure?.quietUntil ?? change.now + pauseAfter(change.now - updated_at));
    });
  },
});

async function catchUp(run: JobRun, card: Card): Promise<void> {
  const { github } = card.data;
  const { api, place } = await connect(run, github.issue);
  if (!github.issue) return openIssue(run, api, place, card);

  if (github.comment) {
    await api.call("POST", `/issues/${github.comment.number}/comments`, z.object({}), { body: github.comment.text });
    await amend(run, card, (change, current) => updateOnGitHub(change, current, { comment: null }));
  }
  const { pull, isClosed } = await findPull(api, github.issue, github.pull);
  const isToMerge = await amend(run, card, async (change, current) => {
    const { verdict } = current.data.github;
    if (pull?.state === "open" && verdict?.merge && verdict.revision === revisionOf(pull)) return true;
    await showPull(change, current, pull, isClosed);
    return false;
  });
  if (!pull || !isToMerge) return;
  const merged = await squash(api, pull);
  await amend(run, card, (change, current) => showPull(change, current, merged, isClosed));
}

/** A card stays with the repository that has its issue. */
async function connect({ services, signal }: JobRun, issue: Issue | null) {
  const chosen = await connected.get(services.db);
  if (!chosen || (issue && issue.api_url !== chosen.api_url))
    throw new GitHubFailure("Its GitHub is no longer connected. An administrator can connect it under Settings.");
  const until = (await quietUntil.get(services.db)) ?? 0;
  if (until > services.clock()) throw rateLimited(until);

  const token = await services.write(tokenHolder(chosen), async (change) => {
    const secret = await findUsableSecret(change, TOKEN);
    if (!secret) throw new GitHubFailure(`There is no secret ${TOKEN}. An administrator can add it under Settings.`);
    return readSecret(change, secret, { tool: "feature_requests", host: new URL(chosen.api_url).host });
  });
  const place = { ...chosen, repository: issue?.repository ?? chosen.repository };
  return { place, api: repositoryApi(services, `${place.api_url}/repos/${place.repository}`, token, signal) };
}

const GitHubIssue = z.object({ number: z.int(), html_url: HttpUrl, body: z.string().nullish() });

/** GitHub takes no idempotency key. So each try is recorded first, and one whose outcome is unknown is looked for. */
async function openIssue(run: JobRun, api: RepositoryApi, { api_url, repository, label }: Repository, card: Card) {
  const { clock, settings } = run.services;
  const { marker, asked_at } = card.data.github;
  const record = (github: Partial<OnGitHub>, error?: null) =>
    amend(run, card, (change, current) => updateOnGitHub(change, current, github, error));
  const keep = async ({ number, html_url: url }: z.output<typeof GitHubIssue>) =>
    void (await record({ issue: { api_url, repository, number, url }, asked_at: null }, null));

  if (asked_at !== null) {
    const since = isoTime(asked_at - HOUR).replace(/\.\d+/, "");
    const recent = await api.list("/issues", GitHubIssue, { state: "all", sort: "created", direction: "asc", since });
    const made = recent.find(({ body }) => body?.includes(marker));
    if (made) return keep(made);
    if (clock() < asked_at + SETTLING_MS) return;
  }
  const isOurTurn = await amend(run, card, async (change, current) => {
    const { issue, asked_at: latest } = current.data.github;
    return !issue && latest === asked_at && updateOnGitHub(change, current, { asked_at: change.now });
  });
  if (!isOurTurn) return;

  const credit = `Asked for by ${card.owner} and approved by ${card.data.approved_by} in agent-bus.`;
  const body = `${briefOf(settings, card)}\n\n---\n${credit}\n<!-- ${marker} -->`.trimStart();
  const sent = { title: truncate(card.title, MAX_ISSUE_TITLE), body, labels: [label] };
  const made = await api.call("POST", "/issues", GitHubIssue, sent).catch(async (error) => {
    if (error instanceof GitHubFailure && error.isRefusal) await record({ asked_at: null });
    throw error;
  });
  await keep(made);
}
