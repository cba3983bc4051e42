// One job for each card on GitHub. It compares the card with GitHub and does what is missing, so it is safe to repeat.
import { findUsableSecret, hostsOf, listsHost, readSecret } from "#assistant/vault";
import { HOUR, MINUTE } from "#kernel";
import { type Change, type JobRun, job, serverState } from "#runtime";
import { amend, findRequest, updateOnGitHub } from "./cards.ts";
import { GitHubFailure, rateLimited, repositoryApi } from "./github-api.ts";
import { type Card, type Issue, isOnGitHub } from "./kind.ts";
import { showPull, verdictOn } from "./merge-gate.ts";
import { openIssue, postComment } from "./posting.ts";
import { findPull, squash } from "./pulls.ts";
import { connected, TOKEN, tokenHolder } from "./repository.ts";
import { foreignOrigin } from "./token.ts";

const quietUntil = serverState<number>("github_quiet_until");
const lastBackoff = serverState<{ until: number; ms: number }>("github_backoff");

/** GitHub asks that a limit without a stated end be waited out for longer each time that it still holds. */
async function keepQuiet({ db, now }: Change, failure: GitHubFailure | undefined): Promise<number | undefined> {
  let until = failure?.quietUntil;
  if (failure?.isOpenEnded) {
    const last = await lastBackoff.get(db);
    const ms = last && now < last.until + 5 * MINUTE ? Math.min(2 * last.ms, HOUR) : MINUTE;
    until = now + ms;
    await lastBackoff.set(db, { until, ms });
  }
  if (until) await quietUntil.set(db, until);
  return until;
}

/** One lane, because GitHub asks for requests to be made one after another. */
export const follow = (change: Change, id: string, at = change.now) =>
  change.schedule(following, id, { at, key: id, lane: "github" });

/** The longer a card has not changed, the less often GitHub is asked. */
const pauseAfter = (idleMs: number) => Math.min(Math.max(idleMs / 10, 2 * MINUTE), HOUR);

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
      if (failure) await updateOnGitHub(change, current, {}, failure.message);
      const resumeAt = await keepQuiet(change, failure);
      if (await connected.get(change.db))
        follow(change, id, resumeAt ?? change.now + pauseAfter(change.now - current.data.github.active_at));
    });
  },
});

async function catchUp(run: JobRun, card: Card): Promise<void> {
  const { github } = card.data;
  const { api, place } = await connect(run, github.issue);
  if (!github.issue) return openIssue(run, api, card, place);

  // A comment that GitHub refuses, as in a locked conversation, must not hide what becomes of the pull request.
  const unsent = await (github.comment ? postComment(run, api, card, github.comment) : Promise.resolve()).catch(
    (error) =>
      error instanceof GitHubFailure && !error.quietUntil && !run.signal.aborted
        ? `The request for changes has not reached GitHub. ${error.message}`
        : Promise.reject(error),
  );
  const { pull, obstacle } = await findPull(api, github.issue, github.pull);
  const isToMerge = await amend(run, card, async (change, current) => {
    if (pull?.state === "open" && verdictOn(change, current, pull)?.merge) return true;
    await showPull(change, current, pull, obstacle ?? unsent ?? null);
    return false;
  });
  if (!pull || !isToMerge) return;
  const merged = await squash(api, pull);
  await amend(run, card, (change, current) => showPull(change, current, merged, null));
}

const DISCONNECTED = "Its GitHub is no longer connected. An administrator can connect it under Settings.";

/** A card stays with the repository that has its issue. */
async function connect({ services, signal }: JobRun, issue: Issue | null) {
  const chosen = await connected.get(services.db);
  if (!chosen || (issue && issue.api_url !== chosen.api_url)) throw new GitHubFailure(DISCONNECTED);
  const until = (await quietUntil.get(services.db)) ?? 0;
  if (until > services.clock()) throw rateLimited(until);

  const token = await services.write(tokenHolder(chosen), async (change) => {
    // Another GitHub and its token may have been saved since that read.
    if ((await connected.get(change.db))?.api_url !== chosen.api_url) throw new GitHubFailure(DISCONNECTED);
    const secret = await findUsableSecret(change, TOKEN);
    if (!secret) throw new GitHubFailure(`There is no secret ${TOKEN}. An administrator can add it under Settings.`);
    // With no hosts it serves no tool, only this. A list is an administrator's word on where it may go.
    const url = new URL(chosen.api_url);
    if (hostsOf(secret).length > 0 && !listsHost(secret, url))
      throw new GitHubFailure(`The secret ${TOKEN} lists hosts, and not ${url.host}. Nothing was sent.`);
    const foreign = await foreignOrigin(change, secret, url);
    if (foreign)
      throw new GitHubFailure(
        `The secret ${TOKEN} was saved for ${foreign}. Nothing was sent. An administrator can add a token for ${url.origin} under Settings.`,
      );
    return readSecret(change, secret, { tool: "feature_requests", host: url.host });
  });
  const place = { ...chosen, repository: issue?.repository ?? chosen.repository };
  return { place, api: repositoryApi(services, `${place.api_url}/repos/${place.repository}`, token, signal) };
}
