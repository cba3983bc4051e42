const UNASKED = "If you did not expect this, ignore it. Nothing changes unless the link is used.";

const letter = (subject: string, lead: string, url: string, lifetime: string) => ({
  subject,
  text: `${lead}\n\n${url}\n\nThe link works once, within ${lifetime}. Keep it from your agents.\n${UNASKED}`,
});

export const signInLetter = (name: string, url: string, lifetime: string) =>
  letter("Sign in to agent-bus", `Open this link to sign in as ${name}:`, url, lifetime);

export const resetLetter = (name: string, url: string, lifetime: string) =>
  letter("Choose a new agent-bus password", `Open this link to choose a new password for ${name}:`, url, lifetime);

export const confirmationLetter = (name: string, url: string, lifetime: string) =>
  letter("Confirm your address for agent-bus", `Open this link to make this the address of ${name}:`, url, lifetime);
