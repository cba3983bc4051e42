import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { openApp } from "#app";
import { authenticateKey } from "#bus/members";
import { authenticateSession } from "#bus/sign-in";
import { parseSettings, sha256 } from "#kernel";
import { fakeNetwork } from "#test";
import { readBlob } from "#workspace/blobs";

export const FIXTURES = join(import.meta.dirname, "fixtures");

/** Seals nothing but the fixtures' made-up secrets. */
export const AGENT_BUS_SEALING_KEY = "a sealing key that only the fixtures use";

export const unzip = (file) => gunzipSync(readFileSync(file));

/** PUBLIC_URL is the one that the data was written under, since links and OAuth tokens name it. Nothing calls it. */
export const settingsFor = (location, { PUBLIC_URL }) =>
  parseSettings(location.AGENT_BUS_DATA_DIR, {
    ...location,
    AGENT_BUS_SEALING_KEY,
    PUBLIC_URL,
    PORT: "0",
    RATE_LIMIT_MAX: "0",
    LOG_LEVEL: "silent",
  });

const entryOf = (result, [list, field, value]) => result[list].find((each) => each[field] === value);

/** Makes the reads at the moment when the data was written, with the key and the cookie that it held then. No job runs. */
export async function readStored(location, moment, reads) {
  const app = await openApp(settingsFor(location, moment), { clock: () => moment.now, network: fakeNetwork() });
  try {
    const { services, dispatcher } = app;
    const credentials = {
      agent: await authenticateKey(services, moment.key),
      person: await authenticateSession(services, moment.cookie),
    };
    const results = [];
    for (const { as, name, input, entry, without } of reads) {
      const result = await dispatcher
        .call({ name, input, credential: credentials[as], surface: "rest" })
        .catch((cause) => Promise.reject(new Error(`${name} failed`, { cause })));
      const kept = (field, value) => (without.includes(field) ? undefined : value);
      results.push(JSON.parse(JSON.stringify(entry ? entryOf(result, entry) : result, kept)));
    }
    const blobs = {};
    for (const { id } of await services.db.selectFrom("blobs").select("id").execute())
      blobs[id] = sha256(Buffer.concat(await (await readBlob(services, id)).toArray()));
    return { results, blobs };
  } finally {
    await app.close();
  }
}
