import { CircleDot, Contrast, Eye, GitMerge, GitPullRequest, Lightbulb, ListChecks, Rocket } from "lucide-react";
import type { Output } from "../api/client.ts";
import { useRead } from "../api/operations.ts";
import { Badge } from "../ui/badge.tsx";
import { TextArea, TextField } from "../ui/fields.tsx";
import type { Values } from "../ui/form.tsx";

export type FeatureRequest = Output<"GET /feature-requests">["feature_requests"][number];

export const LANES = {
  idea: { label: "Ideas", icon: <Lightbulb className="text-muted" />, empty: "New ideas wait here." },
  approved: { label: "Approved", icon: <Contrast className="text-amber" />, empty: "Nothing is being built." },
  ready: { label: "Ready", icon: <Eye className="text-link" />, empty: "Nothing waits for review." },
  shipped: { label: "Shipped", icon: <Rocket className="text-green" />, empty: "Nothing has shipped yet." },
};

export const useRequest = (id: string) =>
  useRead("GET /feature-requests/:id", { id }, { changedBy: ["feature_request", "collection"] });

export const useRepository = () =>
  useRead("GET /feature-repository", {}, { changedBy: ["feature_repository", "secret"] });

export const IdeaFields = ({ idea }: { idea?: FeatureRequest }) => (
  <>
    <TextField label="Title" name="title" defaultValue={idea?.title} maxLength={300} required autoFocus={!idea} />
    <TextArea
      label="Description"
      name="description"
      hint="What is wanted, and why. Whoever builds it gets this text."
      defaultValue={idea?.description}
      maxLength={8000}
    />
  </>
);

export const ideaIn = ({ text }: Values) => ({ title: text("title"), description: text("description") });

/** Where the work is, in short. */
export const WorkBadges = ({ request: { task, github } }: { request: FeatureRequest }) => (
  <div className="flex flex-wrap gap-1 empty:hidden">
    {task && <Badge icon={ListChecks}>{task.code}</Badge>}
    {github?.issue && <Badge icon={CircleDot}>Issue #{github.issue.number}</Badge>}
    {github?.pull && (
      <Badge icon={github.pull.state === "merged" ? GitMerge : GitPullRequest}>PR #{github.pull.number}</Badge>
    )}
    {github?.is_merging && <Badge tone="warn">Merging</Badge>}
  </div>
);
