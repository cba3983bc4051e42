import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import pg from "pg";
import { onTestFinished, vi } from "vitest";

// Everything made here is removed when its test ends.

export function scratchFolder(parent = tmpdir()) {
  const folder = mkdtempSync(join(parent, "agent-bus-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export async function queryPostgres(url, sql) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(sql)).rows;
  } finally {
    await client.end();
  }
}

export async function scratchDatabase() {
  const url = new URL(process.env.TEST_DATABASE_URL);
  const name = `test_${randomUUID().replaceAll("-", "")}`;
  await queryPostgres(url.href, `create database ${name}`);
  onTestFinished(() => queryPostgres(process.env.TEST_DATABASE_URL, `drop database if exists ${name} with (force)`));
  url.pathname = name;
  return url.href;
}

/** A stand-in for an outside service, on loopback. It records each request; the default answer is an empty 200. */
export async function standIn(answer = (_request, response) => response.end()) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const request = {
      method: incoming.method,
      url: incoming.url,
      headers: incoming.headers,
      body: await text(incoming),
    };
    requests.push(request);
    answer(request, response, requests.length);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

export async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Resolves to the probe's first truthy value. The limit is generous: it is there to end a hang, not to time anything. */
export const until = (probe, timeout = 30_000) => vi.waitUntil(probe, { timeout, interval: 10 });
