import { createReadStream } from "node:fs";
import type { Readable } from "node:stream";
import { AwsV4Signer } from "aws4fetch";
import { request } from "undici";
import { MINUTE, preview, type Settings } from "#kernel";
import { type BlobStore, storeFault } from "./store.ts";

/** Like the database, the bucket is the host's own choice, so its address passes no guard. */
export function s3Store(bucketUrl: string, settings: Settings): BlobStore {
  const {
    S3_REGION: region,
    S3_ACCESS_KEY_ID: accessKeyId = "",
    S3_SECRET_ACCESS_KEY: secretAccessKey = "",
  } = settings;
  const signing = { service: "s3", region, accessKeyId, secretAccessKey, cache: new Map() };

  /** The answer's body, or undefined if the bucket has no such key. */
  async function send(method: string, key: string, headers: Record<string, string> = {}, content?: () => Readable) {
    try {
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
      throw new Error(`The bucket answered ${method} with ${statusCode}: ${preview(answer, 300)}`);
    } catch (error) {
      throw storeFault(error);
    }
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
