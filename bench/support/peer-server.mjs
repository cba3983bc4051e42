// The peer's local daemon as it ships, but for its rate limit.
import { join } from "node:path";

const [installed, folder] = process.argv.slice(2);
const { Daemon } = await import(join(installed, "dist/daemon/server.js"));
const { NoOpRateLimiter } = await import(join(installed, "dist/daemon/rate-limiter.js"));

const socketPath = join(folder, "relay.sock");
const daemon = new Daemon({ socketPath });
await daemon.start();
daemon.router.rateLimiter = new NoOpRateLimiter();
console.log(`listening on ${socketPath}`);
