import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder, standIn } from "#test";
import { s3Store } from "./s3.ts";

const KEYS = { S3_REGION: "us-east-1", S3_ACCESS_KEY_ID: "id", S3_SECRET_ACCESS_KEY: "secret" };

test.each([
  [[503, "hang up", 200], "stored"],
  [[500, 500, 500], "unavailable"],
  [[403], "unavailable"],
])("when a bucket answers %j, each attempt has the whole file and it ends as %s", async (answers, outcome) => {
  const bucket = await standIn((_request, response, count) => {
    const answer = answers[count - 1];
    return answer === "hang up" ? response.destroy() : response.writeHead(answer).end();
  });
  const path = join(scratchFolder(), "file");
  writeFileSync(path, "hello");

  const put = s3Store(bucket.url, KEYS).put("key", { path, size: 5 });

  expect(
    await put.then(
      () => "stored",
      ({ code }) => code,
    ),
  ).toBe(outcome);
  expect(bucket.requests.map(({ body }) => body)).toEqual(answers.map(() => "hello"));
});
