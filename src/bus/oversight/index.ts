import { defineFeature } from "#runtime";
import { createPairCap } from "./pair-cap.ts";
import { notePause, pauseAgent, pauseAllAgents, refusePaused, resumeAgent, resumeAllAgents } from "./pausing.ts";
import { checkForStall, stallReactions } from "./stalls.ts";

export const oversight = () =>
  defineFeature({
    operations: [pauseAgent, resumeAgent, pauseAllAgents, resumeAllAgents],
    jobs: [checkForStall],
    reactions: [...createPairCap(), ...stallReactions],
    gate: refusePaused,
    trailer: notePause,
  });
