import { expect, test } from "vitest";
import { startBus } from "#test";
import { dateIn } from "./time-zone.ts";

test("any member reads the time zone, which is UTC until an administrator sets it", async () => {
  const { owner, codex } = await startBus();
  expect(await codex.call("get_preferences")).toMatchObject({ time_zone: "UTC", hidden_features: [] });

  // These two are 25 hours apart, so their dates always differ.
  const east = await owner.call("set_time_zone", { time_zone: "Pacific/Kiritimati" });
  await owner.call("set_time_zone", { time_zone: "Pacific/Pago_Pago" });
  const west = await codex.call("get_preferences");
  expect(west.time_zone).toBe("Pacific/Pago_Pago");
  expect(west.today).not.toBe(east.today);
});

test("a zone is taken as people type it, but an abbreviation or an offset is refused", async () => {
  const { owner } = await startBus({ agents: [] });
  const saved = async (time_zone) => {
    const { code, result } = await owner.attempt("set_time_zone", { time_zone });
    return result?.time_zone ?? code;
  };
  expect(await saved(" america/new york ")).toBe("America/New_York");
  expect(await saved("Asia/Kolkata")).toBe("Asia/Kolkata");
  expect(await saved("utc")).toBe("UTC");
  for (const unclear of ["BST", "+02:00", "Mars/Olympus", ""]) expect(await saved(unclear)).toBe("invalid");
});

test("a day turns at the zone's midnight, in winter and in summer", () => {
  const inBerlin = (time) => dateIn("Europe/Berlin", Date.parse(time));
  expect(inBerlin("2027-01-31T22:30:00Z")).toBe("2027-01-31");
  expect(inBerlin("2027-07-31T22:30:00Z")).toBe("2027-08-01");
});

test("a hidden feature goes on working", async () => {
  const { owner, codex } = await startBus();
  for (const feature of ["plans", "board", "board"]) await owner.call("set_feature_flag", { feature, enabled: false });
  expect(await codex.call("get_preferences")).toMatchObject({ hidden_features: ["board", "plans"] });
  expect(await codex.outcome("board_list")).toBe("ok");
  expect(await owner.call("set_feature_flag", { feature: "plans", enabled: true })).toMatchObject({
    hidden_features: ["board"],
  });
});
