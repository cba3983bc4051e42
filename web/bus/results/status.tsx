import { Badge, type Tone } from "../../ui/badge.tsx";
import type { Result } from "./result-body.tsx";

const STATES: Record<Result["status"], { children: string; tone: Tone }> = {
  pending: { children: "Awaiting review", tone: "warn" },
  approved: { children: "Approved", tone: "good" },
  changes_requested: { children: "Changes requested", tone: "bad" },
};

export const ResultStatus = ({ status }: Pick<Result, "status">) => <Badge {...STATES[status]} />;
