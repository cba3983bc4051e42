/** Not `randomUUID`, which a page on plain HTTP lacks. */
export const randomId = () =>
  [...crypto.getRandomValues(new Uint8Array(8))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
