import { type Feature, page, type Telling } from "../feature.ts";

export const JOBS = { label: "Jobs", to: "/automations/jobs" } as const;

const linked =
  (says: string): Telling =>
  ({ subject }) => ({ says, to: `${JOBS.to}/${subject}` });

export const workers: Feature = {
  pages: [
    page(JOBS.to, () => import("./jobs-page.tsx")),
    page("/automations/jobs/$id", () => import("./job-page.tsx")),
  ],
  activity: {
    "agent_job.queued": linked("queued a job"),
    "agent_job.claimed": null,
    "agent_job.running": null,
    "agent_job.retrying": null,
    "agent_job.completed": linked("had a job completed"),
    "agent_job.failed": linked("could not finish a job"),
    "agent_job.dead_letter": linked("gave up on a job"),
    "agent_job.cancelled": linked("cancelled a job"),
    "worker.created": ({ subject }) => ({ says: `added the worker ${subject}`, to: JOBS.to }),
    "worker.revoked": ({ subject }) => ({ says: `revoked the worker ${subject}`, to: JOBS.to }),
    "worker.online": null,
  },
};
