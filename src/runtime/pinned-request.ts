import { isIP } from "node:net";
import { Client } from "undici";
import type { Network } from "./guarded-fetch.ts";
import { Unreachable } from "./url-guard.ts";

/** Connects to addresses that were already checked, and keeps the host name for TLS and the Host header. */
export const sendPinned: Network["send"] = async (url, addresses, request) => {
  const { method = "GET", headers, body, signal, maxBytes, truncate, stream } = request;
  const pinned = addresses.map((address) => ({ address, family: isIP(address) }));
  const client = new Client(url.origin, {
    // With family selection on, Node always asks the lookup for a list.
    autoSelectFamily: true,
    // The request's own signal is not heard until there is a connection.
    connect: { signal, lookup: (_hostname, _options, answer) => answer(null, pinned) },
  });
  let wasConnected = false;
  client.once("connect", () => {
    wasConnected = true;
  });
  try {
    const response = await client.request({ path: url.pathname + url.search, method, headers, body, signal });
    const fields = Object.entries(response.headers).map(([name, value]): [string, string] => [name, String(value)]);
    const head = { status: response.statusCode, headers: new Headers(fields) };
    stream?.begin(head);
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of response.body) {
      if (stream) await stream.write(chunk);
      else chunks.push(chunk);
      size += chunk.length;
      if (size <= maxBytes) continue;
      if (truncate) break;
      throw new Error(`The answer is longer than ${maxBytes} bytes.`);
    }
    return { ...head, body: Buffer.concat(chunks).subarray(0, maxBytes) };
  } catch (error) {
    const cause = signal.aborted ? signal.reason : error;
    throw wasConnected ? cause : new Unreachable(cause);
  } finally {
    await client.destroy();
  }
};
