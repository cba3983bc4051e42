import { randomUUID } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { AwsClient } from "aws4fetch";
import { describe } from "vitest";
import { startBus } from "./bus.ts";
import { suiteNeeding } from "./needs.ts";
import { until } from "./resources.ts";

const { TEST_S3_URL, TEST_S3_KEY: accessKeyId, TEST_S3_SECRET: secretAccessKey } = process.env;

export const startWorkspace = (settings = {}, options = {}) =>
  startBus({ toolsets: ["bus", "workspace"], settings, ...options });

/** Every file under the data folder's `files/`, uploads under way included. */
export function filesOnDisk({ env }) {
  const root = join(env.AGENT_BUS_DATA_DIR, "files");
  const found = existsSync(root) ? readdirSync(root, { recursive: true, withFileTypes: true }) : [];
  return found.filter((entry) => entry.isFile()).map(({ name }) => name);
}

async function startOnDisk(settings) {
  const bus = await startWorkspace(settings);
  return Object.assign(bus, { stored: async () => filesOnDisk(bus) });
}

async function startOnS3(settings) {
  const client = new AwsClient({ accessKeyId, secretAccessKey, service: "s3" });
  const prefix = randomUUID();
  const bus = await startWorkspace({
    S3_BUCKET_URL: `${TEST_S3_URL}/${prefix}/`,
    S3_ACCESS_KEY_ID: accessKeyId,
    S3_SECRET_ACCESS_KEY: secretAccessKey,
    ...settings,
  });
  async function stored() {
    const listing = await (await client.fetch(`${TEST_S3_URL}?list-type=2&prefix=${prefix}/`)).text();
    return [...[...listing.matchAll(/<Key>[^<]*\/(\w+)<\/Key>/g)].map(([, id]) => id), ...filesOnDisk(bus)];
  }
  return Object.assign(bus, { stored });
}

export const s3Suite = (name, suite) =>
  suiteNeeding("SeaweedFS: see scripts/with-s3.sh", TEST_S3_URL, name, () => suite(startOnS3));

/** Runs a suite on both stores. It is given a way to start a bus whose `stored()` names all the bytes that are kept. */
export function onEachStore(suite) {
  describe("on disk", () => suite(startOnDisk));
  s3Suite("in a bucket", suite);
}

/** Uploads a file, and gives what `get_file` says once its text has been read. */
export async function uploadAndRead(client, name, content, fields) {
  const { id } = await client.upload("/files", name, content, fields);
  return until(async () => {
    const file = await client.call("get_file", { id });
    return file.text_status !== "reading" && file;
  });
}
