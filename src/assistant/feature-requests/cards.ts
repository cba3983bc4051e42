import { isDeepStrictEqual } from "node:util";
import { withdrawReview } from "#bus/reviews";
import type { Settings } from "#kernel";
import type { Change, JobRun } from "#runtime";
import type { Db } from "#storage";
import { announce, findItem, saveItem } from "#workspace/items";
import { type Card, type FeatureRequest, featureRequest, isOnGitHub, type OnGitHub, type RequestData } from "./kind.ts";

/** The kinds of review. A task's result card takes the place of the second. */
export const FIRST_GATE = "feature_idea";
export const SECOND_GATE = "feature_release";

export const findRequest = (db: Db, id: string) => findItem(db, featureRequest, id);

export const requestsUnderWay = (db: Db) =>
  db
    .selectFrom("items")
    .select("id")
    .where("shelf", "=", featureRequest.name)
    .where("facet", "in", ["approved", "ready"])
    .execute();

/** Saves only what is news, and announces a new lane by its name, such as `feature_request.shipped`. */
export async function updateCard(change: Change, before: FeatureRequest, data: Partial<RequestData>) {
  if (isDeepStrictEqual({ ...before.data, ...data }, before.data)) return before;
  const request = await saveItem(change, featureRequest, before, { data });
  const { status } = request.data;
  if (status === before.data.status) return request;
  if (status !== "ready") await withdrawReview(change, SECOND_GATE, request.id);
  const isBack = status === "idea" || (status === "approved" && before.data.status !== "idea");
  announce(change, featureRequest, isBack ? "sent_back" : status, request);
  return request;
}

export const updateOnGitHub = (change: Change, card: Card, github: Partial<OnGitHub>, error = card.data.error) =>
  updateCard(change, card, { github: { ...card.data.github, ...github }, error });

/** Changes the card as it is by then, unless it has been moved since GitHub was asked. */
export const amend = <T>(
  { services, actor }: JobRun,
  { id, data }: Card,
  work: (change: Change, card: Card) => Promise<T>,
) =>
  services.write(actor, async (change) => {
    const card = await findRequest(change.db, id);
    return isOnGitHub(card) && card.data.github.marker === data.github.marker ? work(change, card) : undefined;
  });

/** The approved text and its screenshots, as Markdown for whoever builds it. */
export function briefOf({ PUBLIC_URL }: Settings, { data }: FeatureRequest): string {
  const images = data.screenshots.map((path, index) => `![Screenshot ${index + 1}](${PUBLIC_URL}${path})`);
  return [data.description, ...images].filter(Boolean).join("\n\n");
}
