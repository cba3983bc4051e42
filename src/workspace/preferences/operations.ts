import { z } from "zod";
import { invalid, NewName } from "#kernel";
import { EVERYONE, operation, serverState, type View } from "#runtime";
import type { Db } from "#storage";
import { dateIn, storedTimeZone, TimeZone, workspaceTimeZone } from "./time-zone.ts";

const MAX_HIDDEN = 100;

/** The web app's navigation names the features, and says which of them cannot be hidden. */
const hiddenFeatures = serverState<string[]>("hidden features");

export const hiddenFeaturesOf = async (db: Db) => (await hiddenFeatures.get(db)) ?? [];

const Preferences = z.object({ time_zone: z.string(), today: z.string(), hidden_features: z.array(z.string()) });

async function presentPreferences({ db, now }: View) {
  const time_zone = await workspaceTimeZone(db);
  return { time_zone, today: dateIn(time_zone, now), hidden_features: await hiddenFeaturesOf(db) };
}

export const getPreferences = operation({
  name: "get_preferences",
  summary: "The workspace's time zone, today's date there, and the features that the web app hides.",
  http: "GET /preferences",
  who: "member",
  effect: "read",
  unlisted: true,
  input: z.object({}),
  output: Preferences,
  run: presentPreferences,
});

export const setTimeZone = operation({
  name: "set_time_zone",
  summary: "Set the time zone in which the workspace's days begin and end.",
  http: "PUT /preferences/time-zone",
  who: "admin",
  effect: "write",
  input: z.object({ time_zone: TimeZone }),
  output: Preferences,
  async run(change, { time_zone }) {
    await storedTimeZone.set(change.db, time_zone);
    change.emit("preferences.time_zone_set", { subject: time_zone, audience: [EVERYONE] });
    return presentPreferences(change);
  },
});

export const setFeatureFlag = operation({
  name: "set_feature_flag",
  summary: "Show or hide a feature's pages in the web app. Its tools and routes go on working.",
  http: "PUT /preferences/features/:feature",
  who: "admin",
  effect: "write",
  input: z.object({ feature: NewName.describe("Its page's path, such as plans"), enabled: z.boolean() }),
  output: Preferences,
  async run(change, { feature, enabled }) {
    const others = (await hiddenFeaturesOf(change.db)).filter((hidden) => hidden !== feature);
    if (!enabled && others.length >= MAX_HIDDEN) throw invalid(`At most ${MAX_HIDDEN} features can be hidden.`);
    await hiddenFeatures.set(change.db, enabled ? others : [...others, feature].sort());
    change.emit("preferences.flag_set", { subject: feature, audience: [EVERYONE], data: { enabled } });
    return presentPreferences(change);
  },
});
