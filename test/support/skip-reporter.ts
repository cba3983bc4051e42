/** Names the suites that did not run, and with FAIL_ON_SKIP fails the run for them. */
export default class SkipReporter {
  onTestRunEnd(modules) {
    const tests = modules.flatMap((module) => [...module.children.allTests()]);
    const inState = (state) => tests.filter((test) => test.result().state === state);
    const skipped = new Set(inState("skipped").map((test) => test.parent.name ?? test.name));
    for (const name of skipped) console.log(`skipped: ${name}`);
    if (skipped.size > 0 && process.env.FAIL_ON_SKIP) process.exitCode = 1;
    console.log(
      `${inState("passed").length} passed, ${inState("failed").length} failed, ${inState("skipped").length} skipped`,
    );
  }
}
