import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findProgram, IS_FULL_RUN, LONG, scaled, scratchFolder, suiteNeeding } from "#test";
import { eventually, expectOutage, expectRecovery, prepareSite } from "./servers.ts";
import { startWorkload } from "./workload.ts";

/** The log is on the same disk, as it often is. */
const LOGGING = 'exec "$@" 2>>"$AGENT_BUS_DATA_DIR/log"';

async function rideOut(site, server, workload, { fill, free }) {
  for (let round = 0; round < scaled(1, 5); round++) {
    await workload.progress();
    fill();
    await expectOutage(site, server);
    expect(await site.client("reader").outcome("read_inbox", { peek: true }), "reading goes on").toBe("ok");
    free();
    await expectRecovery(server);
  }
  await workload.progress();
}

suiteNeeding("prlimit", findProgram("prlimit"), "a limit on file size", () => {
  test("while no file can grow, writes are unavailable; then the server recovers by itself", LONG, async () => {
    const site = await prepareSite();
    const server = await site.start({ through: ["sh", "-c", LOGGING, "sh"] });
    const workload = startWorkload(site);
    const limit = (bytes) => () => execFileSync("prlimit", [`--pid=${server.child.pid}`, `--fsize=${bytes}:`]);
    await rideOut(site, server, workload, { fill: limit(1), free: limit("unlimited") });
    await workload.verify("a limit on file size");

    await site.client("reader").call("whoami");
    await eventually(() => readFileSync(join(site.env.AGENT_BUS_DATA_DIR, "log"), "utf8").includes('"whoami"'));
    limit(1)();
    await site.client("reader").call("whoami");
    server.child.kill("SIGTERM");
    expect(await server.exited, "a log that cannot be written does not keep the server from stopping").toBe(0);
  });
});

// Many containers forbid mounting, even in a namespace of one's own, so the short run makes do with the limit above.
if (IS_FULL_RUN) {
  const canMount = spawnSync("unshare", ["-Urm", "mount", "-t", "tmpfs", "none", tmpdir()]).status === 0;

  suiteNeeding("user namespaces", canMount, "a small file system", () => {
    test("while the disk is full, writes are unavailable; then the server recovers by itself", LONG, async () => {
      const site = await prepareSite();
      const [folder, disk] = [site.env.AGENT_BUS_DATA_DIR, scratchFolder()];
      const mount = `mount -t tmpfs -o size=96m none "${disk}" && cp -a "${folder}/." "${disk}" && ${LOGGING}`;
      const through = ["unshare", "-Urm", "sh", "-c", mount, "sh"];
      const server = await site.start({ through, env: { AGENT_BUS_DATA_DIR: disk } });
      const mounted = `/proc/${server.child.pid}/root${disk}`;
      const ballast = join(mounted, "ballast");
      const workload = startWorkload(site, { bytes: 4000 });
      await rideOut(site, server, workload, {
        fill: () => expect(() => writeFileSync(ballast, Buffer.alloc(96 << 20))).toThrow(/ENOSPC/),
        free: () => rmSync(ballast),
      });

      // The file system ends with the server, so the checks run on a copy.
      server.child.kill("SIGSTOP");
      cpSync(mounted, folder, { recursive: true });
      await site.kill(server);
      await site.start();
      await workload.verify("a full disk");
    });
  });
}
