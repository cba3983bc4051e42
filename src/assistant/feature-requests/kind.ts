import { z } from "zod";
import { defineKind, type Item } from "#workspace/items";

export const Lane = z.enum(["idea", "approved", "ready", "shipped"]);

export const Issue = z.object({ api_url: z.string(), repository: z.string(), number: z.int(), url: z.string() });
export type Issue = z.output<typeof Issue>;

export const Pull = z.object({
  number: z.int(),
  url: z.string(),
  title: z.string(),
  author: z.string(),
  state: z.enum(["draft", "open", "merged", "closed"]),
  sha: z.string(),
  base: z.string(),
  is_from_fork: z.boolean(),
  additions: z.int(),
  deletions: z.int(),
  files: z.int(),
});
export type Pull = z.output<typeof Pull>;

const Comment = z.object({ number: z.int(), text: z.string(), marker: z.string() });
export type Comment = z.output<typeof Comment>;

const OnGitHub = z.object({
  /** Stands in the issue's text, by which the issue is found again if GitHub's answer is lost. */
  marker: z.string(),
  /** When GitHub was asked for the issue or the comment, for as long as it is unknown whether it made one. */
  asked_at: z.number().nullable(),
  /** When it was last approved or judged, or its pull request changed. A try that failed does not count. */
  active_at: z.number(),
  issue: Issue.nullable(),
  pull: Pull.nullable(),
  /** What an administrator decided, when, and on which revision of the pull request. */
  verdict: z.object({ revision: z.string(), merge: z.boolean(), at: z.number() }).nullable(),
  /** Their request for changes, until GitHub has it. */
  comment: Comment.nullable(),
});
export type OnGitHub = z.output<typeof OnGitHub>;

export const Assigned = z.object({ id: z.string(), code: z.string(), assignee: z.string() });

const RequestData = z.object({
  description: z.string(),
  /** Paths on this server. */
  screenshots: z.array(z.string()),
  status: Lane,
  approved_by: z.string().nullable(),
  github: OnGitHub.nullable(),
  task: Assigned.nullable(),
  /** The task's latest result card. */
  result_id: z.string().nullable(),
  error: z.string().nullable(),
});
export type RequestData = z.output<typeof RequestData>;
export type FeatureRequest = Item<RequestData>;

export const AS_IDEA = {
  status: "idea",
  approved_by: null,
  github: null,
  task: null,
  result_id: null,
  error: null,
} as const;

export const featureRequest = defineKind({
  name: "feature_request",
  noun: "feature request",
  idPrefix: "ftr",
  visibilities: ["workspace"],
  data: RequestData,
  indexed: ({ status, task }) => ({ facet: status, key: task?.id ?? null }),
  render: ({ data: { status, description, github, task } }) =>
    `${[status, task?.code, github?.issue?.url, github?.pull?.url].filter(Boolean).join(", ")}\n${description}`.trim(),
});

export const isUnderWay = ({ data: { status } }: FeatureRequest) => status === "approved" || status === "ready";

/** What a second approval covers: these commits, going into that branch. */
export const revisionOf = ({ number, sha, base }: Pull) => `${number} ${sha} ${base}`;

/** One whose work is under way on GitHub. */
export type Card = FeatureRequest & { data: { github: OnGitHub } };
export const isOnGitHub = (request?: FeatureRequest): request is Card =>
  Boolean(request?.data.github && isUnderWay(request));
