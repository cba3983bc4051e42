import { randomBytes, scrypt } from "node:crypto";
import { secretsMatch } from "#kernel";

/** 32 MiB and a few tenths of a second. Each hash records its own cost, so this can rise later. */
const COST = { N: 2 ** 15, r: 8, p: 3 };

function derive(password: string, salt: string, cost: typeof COST): Promise<string> {
  return new Promise((resolve, reject) => {
    // Keyboards differ in how they encode one accented letter.
    scrypt(password.normalize("NFKC"), salt, 32, { ...cost, maxmem: 256 * cost.N * cost.r }, (error, key) =>
      error ? reject(error) : resolve(key.toString("base64url")),
    );
  });
}

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString("base64url");
  return ["scrypt", COST.N, COST.r, COST.p, salt, await derive(password, salt, COST)].join("$");
}

/** Takes as long without a hash, so the time does not tell which names exist. */
export async function passwordMatches(password: string, hash: string | undefined): Promise<boolean> {
  const [, N = COST.N, r = COST.r, p = COST.p, salt = "", expected = ""] = hash?.split("$") ?? [];
  return secretsMatch(await derive(password, salt, { N: Number(N), r: Number(r), p: Number(p) }), expected);
}
