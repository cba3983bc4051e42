import { defineFeature } from "#runtime";

export { presentReservation, Reservation } from "./schema.ts";
export { reservationsInForce } from "./store.ts";

export const reservations = defineFeature({});
