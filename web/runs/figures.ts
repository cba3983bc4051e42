const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const cents = new Intl.NumberFormat("en", { style: "currency", currency: "USD" });

export const tokens = (count: number) => `${compact.format(count)}\u00a0tokens`;
export const tokensOf = (spent: { input_tokens: number; output_tokens: number }) =>
  tokens(spent.input_tokens + spent.output_tokens);

/** One call often costs less than a cent. */
export const dollars = (amount: number) =>
  amount > 0 && amount < 0.1 ? `$${amount.toFixed(4)}` : cents.format(amount);

export const duration = (ms: number) => (ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`);
