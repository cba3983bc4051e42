import { randomBytes } from "node:crypto";
import { startBus } from "./bus.ts";
import { standIn } from "./resources.ts";

export const GITHUB_TOKEN = "github_pat_of_the_stand_in";
const SITE = "https://github.example.com/acme/shop";

/**
 * The repository acme/shop on a GitHub Enterprise Server, after GitHub's REST documentation.
 * `github.fail(pattern, {status, message, headers, isDone})` answers the next request that matches, such as
 * `POST /issues`. With `isDone`, the request takes effect first.
 */
export async function gitHubStandIn() {
  const issues = [];
  const faults = [];
  let movedTo = "";
  /** What the token is like. A fine-grained one is reported to get timelines without their cross-references. */
  const token = { isFineGrained: false, canPush: true };
  const find = (number) => issues.find((each) => each.number === Number(number));
  const newSha = () => randomBytes(20).toString("hex");

  function add(fields, repository = "acme/shop") {
    const number = issues.length + 1;
    const html_url = `${SITE}/${fields.head ? "pull" : "issues"}/${number}`;
    const repository_url = `${url}/api/v3/repos/${repository}`;
    issues.push({ number, html_url, repository_url, state: "open", timeline: [], comments: [], ...fields });
    return issues.at(-1);
  }
  const mergedAt = (merged) => ({ merged_at: merged ? "2026-01-01T00:00:00Z" : null });
  const asPull = (pull) => ({ ...pull, ...mergedAt(pull.merged) });
  const asIssue = ({ timeline, head, merged, ...issue }) => ({
    ...issue,
    ...(head && { pull_request: mergedAt(merged) }),
  });
  function open({ labels, ...sent }) {
    const kept = token.canPush ? labels : [];
    return add({ ...sent, labels: kept, timeline: kept.map((name) => ({ event: "labeled", label: { name } })) });
  }
  const isOwnPull = ({ head, repository_url }) => head && repository_url.endsWith("/acme/shop");
  function page(rows, query) {
    const size = Math.min(Number(query.get("per_page") ?? 30), 100);
    const number = Number(query.get("page") ?? 1);
    const link = `<${url}/api/v3/repositories/1/issues?per_page=${size}&page=${number + 1}>; rel="next"`;
    return [200, rows.slice((number - 1) * size, number * size), rows.length > number * size ? { link } : {}];
  }
  function merge(pull, { sha, merge_method }) {
    if (sha !== pull.head.sha) return [409, { message: "Head branch was modified. Review and try the merge again." }];
    if (pull.state !== "open" || pull.draft) return [405, { message: "Pull Request is not mergeable" }];
    Object.assign(pull, { state: "closed", merged: true, merge_method });
    return [200, { sha: newSha(), merged: true, message: "Pull Request successfully merged" }];
  }
  function answer(route, query, sent) {
    const subject = find(route.match(/\d+/)?.[0]);
    const shown = ({ from, ...event }) =>
      from ? { ...event, source: { type: "issue", issue: asIssue(from) } } : event;
    const routes = {
      "POST /issues": () => [201, asIssue(open(sent))],
      "GET /issues": () => page(issues.map(asIssue), query),
      "GET /issues/N/timeline": () =>
        page(subject.timeline.filter(({ from }) => !(from && token.isFineGrained)).map(shown), query),
      "POST /issues/N/comments": () => [201, { id: subject.comments.push(sent.body) }],
      "GET /issues/N/comments": () =>
        page(
          subject.comments.map((body) => ({ body })),
          query,
        ),
      "GET /pulls": () => page(issues.filter(isOwnPull).map(asPull).reverse(), query),
      "GET /pulls/N": () => [200, asPull(subject)],
      "PUT /pulls/N/merge": () => merge(subject, sent),
    };
    return routes[route.replace(/\d+/, "N")]?.() ?? [404, { message: "Not Found" }];
  }

  const { url, requests } = await standIn(async ({ method, url: target, headers, body }, response) => {
    const { pathname, searchParams } = new URL(target, url);
    const route = `${method} ${pathname.replace(/^\/api\/v3\/(repos\/acme\/shop|repositories\/1)/, "")}`;
    const send = (status, content, fields = {}) =>
      response.writeHead(status, { "content-type": "application/json", ...fields }).end(JSON.stringify(content));
    if (!headers["user-agent"]) return send(403, { message: "Please make sure your request has a User-Agent header" });
    if (headers.authorization !== `Bearer ${GITHUB_TOKEN}`) return send(401, { message: "Bad credentials" });
    if (movedTo && pathname.includes("/repos/")) {
      const location = target.replace("/api/v3/repos/acme/shop", `${movedTo}/repositories/1`);
      return send(method === "GET" ? 301 : 307, { message: "Moved Permanently" }, { location });
    }

    const index = faults.findIndex(({ pattern }) => pattern.test(route));
    const [fault] = index < 0 ? [] : faults.splice(index, 1);
    await fault?.first?.();
    const usual = !fault?.status || fault.isDone ? answer(route, searchParams, body && JSON.parse(body)) : undefined;
    return fault?.status ? send(fault.status, { message: fault.message }, fault.headers) : send(...usual);
  });

  return {
    api_url: `${url}/api/v3`,
    requests,
    issues,
    token,
    add,
    /** The repository's name then redirects to its id, at that API. */
    move(api_url = `${url}/api/v3`) {
      movedTo = api_url;
    },
    fail: (pattern, fault) => faults.push({ pattern, ...fault }),
    /** Does something just before the next request that matches is answered. */
    before: (pattern, first) => faults.push({ pattern, first }),
    push: (pull) => Object.assign(pull.head, { sha: newSha() }),
    openPull(issue, { repository, ...fields } = {}) {
      const branch = (ref) => ({ ref, sha: newSha(), repo: { id: 1 } });
      const sizes = { additions: 120, deletions: 8, changed_files: 5 };
      const about = { title: "Add a dark theme", body: `Closes #${issue.number}`, user: { login: "coder[bot]" } };
      const state = { draft: false, merged: false, head: branch("work"), base: branch("main") };
      const pull = add({ ...about, ...sizes, ...state, ...fields }, repository);
      issue.timeline.push({ event: "cross-referenced", from: pull });
      return pull;
    },
  };
}

/** A bus whose features board is connected to a stand-in, `github`. */
export async function startBusWithGitHub() {
  const github = await gitHubStandIn();
  const bus = await startBus({ toolsets: ["bus", "workspace", "assistant"] });
  await bus.owner.call("save_secret", { name: "github_pat", value: GITHUB_TOKEN, visibility: "private" });
  await bus.owner.call("set_feature_repository", { repository: "acme/shop", api_url: github.api_url });
  return Object.assign(bus, { github });
}
