import { defineFeature } from "#runtime";
import { endings, lapses } from "./ending.ts";
import { checkFiles, listReservations, releaseReservation } from "./inspecting.ts";
import { releaseFiles, reserveFiles } from "./operations.ts";

export { presentReservation, Reservation } from "./schema.ts";
export { reservationsInForce } from "./store.ts";

export const reservations = defineFeature({
  operations: [reserveFiles, releaseFiles, checkFiles, listReservations, releaseReservation],
  jobs: [lapses.job],
  reactions: endings,
});
