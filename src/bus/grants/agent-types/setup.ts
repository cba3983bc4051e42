import { isLoopback } from "#kernel";

export interface Setup {
  agent: string;
  mcpUrl: string;
  /** The static client that lists the agent, if one does. */
  clientId: string | null;
}

/** What a person does, in order, as Markdown. The steps hold no secret: the code or key is shown beside them. */
export type Steps = (setup: Setup) => string[];

/** A vendor calls from its own servers, and its page says only that it could not connect. */
export function exposeFirst({ mcpUrl }: Setup): string[] {
  const { protocol, hostname, origin } = new URL(mcpUrl);
  if (protocol === "https:" && !isLoopback(hostname)) return [];
  return [
    `The vendor's servers cannot reach \`${origin}\`. First give the bus a public HTTPS address through a tunnel or proxy, set \`PUBLIC_URL\` to it and restart. These steps then name that address.`,
  ];
}

export const staticClientFallback = ({ agent, clientId }: Setup, platform: string) =>
  clientId === null
    ? `If ${platform} cannot register itself, copy the callback URL that it shows, run \`agent-bus setup ${agent} --callback URL\`, and follow the steps that it prints.`
    : `If ${platform} cannot register itself, open its advanced OAuth settings, enter the client ID \`${clientId}\` and leave the secret empty.`;
