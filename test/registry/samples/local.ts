export const samples = {
  wait_for_wake: { timeout_seconds: 0 },
};
