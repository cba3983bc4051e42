import { defineFeature } from "#runtime";
import { relist } from "./listing.ts";
import { remoteTools } from "./offering.ts";
import { deleteMcpServer, listMcpServers, saveMcpServer } from "./operations.ts";

export { addressOf, servers } from "./store.ts";

export const mcpServers = () =>
  defineFeature({
    operations: [saveMcpServer, deleteMcpServer, listMcpServers],
    jobs: [relist],
    addedTools: remoteTools(),
  });
