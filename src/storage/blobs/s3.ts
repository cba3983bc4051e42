import { createReadStream } from "node:fs";
import type { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { AwsV4Signer } from "aws4fetch";
import { request } from "undici";
import { MINUTE, preview, type Settings } from "#kernel";
import { type BlobStore, storeFault } from "./store.ts";

/** S3 fails a small share of requests, and asks that they be sent again. Each of ours is safe to repeat. */
const RETRY_DELAYS_MS = [100, 500];
const RETRIED_STATUSES = new Set([429, 500, 502, 503, 504]);
const BROKEN_CONNECTION = new Set(["ECONNRESET", "EPIPE", "UND_ERR_SOCKET"]);

const mayPass = ({ status = 0, code = "" }: { status?: number; code?: string }) =>
  RETRIED_STATUSES.has(status) || BROKEN_CONNECTION.has(code);

async function retrying<T>(attempt: () => Promise<T>): Promise<T> {
  for (let retries = 0; ; retries++) {
    try {
      return await attempt();
    } catch (error) {
      const delayMs = RETRY_DELAYS_MS[retries];
      if (delayMs === undefined || !mayPass(Object(error))) throw storeFault(error);
      await sleep(delayMs * (0.5 + Math.random()));
    }
  }
}

/** Like the database, the bucket is the host's own choice, so its address passes no guard. */
export function s3Store(bucketUrl: string, settings: Settings): BlobStore {
  const {
    S3_REGION: region,
    S3_ACCESS_KEY_ID: accessKeyId = "",
    S3_SECRET_ACCESS_KEY: secretAccessKey = "",
  } = settings;
  const signing = { service: "s3", region, accessKeyId, secretAccessKey, cache: new Map() };

  /** The answer's body, or undefined if the bucket has no such key. */
  function send(method: string, key: string, headers: Record<string, string> = {}, content?: () => Readable) {
    return retrying(async () => {
      const url = `${bucketUrl.replace(/\/+$/, "")}/${key}`;
      const signed = await new AwsV4Signer({ ...signing, method, url, headers }).sign();
      const { statusCode, body } = await request(signed.url, {
        method,
        headers: Object.fromEntries(signed.headers),
        body: content?.(),
        headersTimeout: MINUTE,
      });
      if (statusCode < 300) return body;
      const answer = await body.text();
      if (answer.includes("<Code>NoSuchKey</Code>")) return undefined;
      const message = `The bucket answered ${method} with ${statusCode}: ${preview(answer, 300)}`;
      throw Object.assign(new Error(message), { status: statusCode });
    });
  }

  return {
    async put(key, { path, size }) {
      await (await send("PUT", key, { "content-length": String(size) }, () => createReadStream(path)))?.dump();
    },
    read: (key, range) => send("GET", key, range && { range: `bytes=${range.start}-${range.end}` }),
    async remove(key) {
      await (await send("DELETE", key))?.dump();
    },
  };
}
