// Writes the README's picture, from the real app with a scripted team.
import { signedInBrowser, WITH_PASSWORD } from "../bench/support/browser.ts";
import { cleanUp, newData } from "../bench/support/index.ts";
import { clientFor } from "../test/support/client.ts";
import { playSampleTeam } from "../test/support/sample-team.ts";

const path = "docs/images/needs-you.png";

try {
  const data = newData(WITH_PASSWORD);
  const { url } = await data.serve();
  const browser = await signedInBrowser(url, { viewport: { width: 1280, height: 800 }, deviceScaleFactor: 2 });
  const [session] = await browser.cookies();
  await data.prepare(async (app) => {
    const bus = { url, app, withToken: (token: string) => clientFor(bus, { token }) };
    await playSampleTeam({ ...bus, owner: clientFor(bus, { cookie: `${session?.name}=${session?.value}` }) });
  });

  const page = await browser.newPage();
  await page.goto("/chat");
  for (const text of ["Tag and publish", "12 of 12 checks", "31 entries"]) await page.getByText(text).waitFor();
  await page.screenshot({ path });
  console.log(`Wrote ${path}`);
} finally {
  await cleanUp();
}
