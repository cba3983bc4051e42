import { defineFeature } from "#runtime";
import { createPairingCode, describeSetup, enrolKeylessAgent, setVia } from "./setup-operations.ts";

export const grants = defineFeature({ operations: [enrolKeylessAgent, createPairingCode, describeSetup, setVia] });
