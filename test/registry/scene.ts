import { fakeNetwork, startBus } from "#test";
import { sendPinned } from "../../src/runtime/pinned-request.ts";

/** Stands in whatever claude writes, so that a check can find its words in what codex is shown. */
export const OTHERS_WORDS = "words that claude wrote";

/** A bus, with short ways for claude to make what a sample needs. */
export async function startScene(options) {
  const bus = await startBus(options);
  const { claude, owner } = bus;
  const room = "general";
  return {
    ...bus,
    /** A request to codex. */
    request: () => claude.call("send_message", { to: "codex", text: OTHERS_WORDS, subject: OTHERS_WORDS }),
    /** A task for codex, from a post in the room. */
    task: async () => (await claude.call("send_room_message", { room, text: `@codex ${OTHERS_WORDS}` })).tasks[0],
    /** A plan with one step for codex, after the owner has called these operations on it. */
    async plan(...decisions) {
      const tasks = [{ title: OTHERS_WORDS, assignee: "codex" }];
      const { plan } = await claude.call("propose_plan", { room, title: OTHERS_WORDS, summary: OTHERS_WORDS, tasks });
      for (const name of decisions) await owner.call(name, { id: plan.id, version: 1 });
      return { id: plan.id, version: 1 };
    },
    async result(...decisions) {
      const { result } = await claude.call("post_result", { room, kind: "text", payload: { body: OTHERS_WORDS } });
      for (const name of decisions) await owner.call(name, { id: result.id });
      return { id: result.id };
    },
  };
}

/** Makes a sample of something to do first and an input that does not depend on it. */
export const after =
  (setUp, input = {}) =>
  async (scene) => {
    await setUp(scene);
    return input;
  };

/** A network on which every URL leads to a sample's own stand-in, so that one the fuzzer makes up is never called. */
export const leadingTo = (standInUrl: (asked: URL) => string) => ({
  resolve: fakeNetwork().resolve,
  send: (url, _addresses, request) => sendPinned(new URL(standInUrl(url)), ["127.0.0.1"], request),
});
