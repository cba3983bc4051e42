import type { Services } from "#runtime";

const adoptions = new WeakMap<Services, Promise<void>>();

/** Checking OWNER_PASSWORD is a third of start-up, and only people need to wait for it. If it fails, none gets in. */
export function holdSignInsUntil(services: Services, adoption: Promise<void>): void {
  adoptions.set(services, adoption);
  adoption.catch((err) =>
    services.log.error({ err }, "cannot apply OWNER_PASSWORD; nobody can sign in until a restart"),
  );
}

export const signInsReady = (services: Services) => adoptions.get(services);
