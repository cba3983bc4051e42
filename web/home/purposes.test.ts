import { expect, test } from "vitest";
import { all } from "../features.ts";
import { PURPOSES } from "./purposes.ts";

test("Explore says what every page of the navigation is for", () => {
  const paths = all("navigation").map(({ to }) => to);
  expect([...Object.keys(PURPOSES), "/home"].sort()).toEqual(paths.sort());
});
