import { expect, test } from "vitest";
import { parseSettings } from "#kernel";

const parse = (values) => parseSettings("/data", values);

test("no setting is needed, and an empty one counts as unset", () => {
  expect(parse({ PORT: "", OWNER_PASSWORD: "  ", DATABASE_URL: "" })).toMatchObject({
    PORT: 43123,
    HOST: "127.0.0.1",
    PUBLIC_URL: "http://127.0.0.1:43123",
    OWNER_NAME: "owner",
    OAUTH_ENABLED: true,
    OAUTH_DYNAMIC_CLIENTS: true,
    OAUTH_REDIRECT_HOSTS: ["claude.ai", "chatgpt.com"],
    MAX_HOPS: 10,
    ROOM_AGENT_CAP: 10,
    MAX_BODY_BYTES: 16384,
    PAIR_CAP: 200,
    RATE_LIMIT_MAX: 120,
    RATE_LIMIT_WINDOW_SECONDS: 60,
    WAIT_MAX_SECONDS: 25,
    REPLY_TIMEOUT_HOURS: 6,
  });
});

test.each([
  ["REPLY_TIMEOUT_HOURS", "0.5", 0.5],
  ["OAUTH_ENABLED", "False", false],
  ["OWNER_NAME", "Ada", "ada"],
  ["PUBLIC_URL", "https://Bus.Example.com/", "https://bus.example.com"],
  ["OUTBOUND_ALLOW_HOSTS", "a.example, B.example,", ["a.example", "b.example"]],
])("%s=%s is understood", (name, value, meaning) => {
  expect(parse({ [name]: value })[name]).toEqual(meaning);
});

test.each([
  ["0.0.0.0", "http://127.0.0.1:43123"],
  ["::1", "http://[::1]:43123"],
])("with HOST=%s the local address is %s", (HOST, url) => {
  expect(parse({ HOST }).PUBLIC_URL).toBe(url);
});

test.each([
  ["PORT", "eighty"],
  ["PORT", "70000"],
  ["MAX_HOPS", "2.5"],
  ["MAX_BODY_BYTES", "16,384"],
  ["WAIT_MAX_SECONDS", "51"],
  ["REPLY_TIMEOUT_HOURS", "6h"],
  ["RATE_LIMIT_MAX", "-1"],
  ["OAUTH_ENABLED", "maybe"],
  ["HOST", "http://bus.internal"],
  ["PUBLIC_URL", "bus.internal"],
  ["PUBLIC_URL", "https://example.com/bus"],
  ["DATABASE_URL", "mysql://root:hunter2@db/bus"],
  ["OWNER_NAME", "Ada Lovelace"],
  ["OWNER_PASSWORD", "hunter2"],
  ["TRUSTED_PROXIES", "everyone"],
])("%s=%s is refused by its name, and its value is not repeated", (name, value) => {
  expect(() => parse({ [name]: value })).toThrow(new RegExp(`^${name} must`));
  expect(() => parse({ [name]: value })).not.toThrow(value);
});
