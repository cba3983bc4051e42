import { z } from "zod";
import { defineWaker } from "#bus/wakers";
import { defineFeature } from "#runtime";
import { delivery } from "./delivery.ts";
import { takeMail } from "./mail.ts";
import { stopsWhenTaken, takeTask } from "./tasks.ts";

/** Waking a hosted agent is starting a run. */
export const hostedWaker = defineWaker({
  kind: "hosted",
  agentType: "hosted",
  hears: ["request", "mail", "task"],
  options: z.object({}),
  retryDelaysMs: [0, 0],
  isRepeatable: true,
  async wake([wake], { services, actor }) {
    const { message, task } = wake;
    // As the server, because what a hosted agent reports is owed, and no cap on wake-ups may refuse it.
    const run = await services.write({ ...actor, via: "server" }, async (change) => {
      const speaking = { ...change, actor };
      return (message && (await takeMail(speaking, wake, message.id))) ?? (task && takeTask(speaking, wake, task.id));
    });
    return run?.id;
  },
});

export const answering = defineFeature({ reactions: [delivery, stopsWhenTaken] });
