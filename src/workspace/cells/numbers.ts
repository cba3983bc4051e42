export const DECIMALS = ["point", "comma"] as const;
export type Decimal = (typeof DECIMALS)[number];

const spelledWith = (decimal: string, thousands: string) =>
  new RegExp(
    String.raw`^(0|[1-9]\d*|[1-9]\d{0,2}(?:[${thousands} '’]\d{3})+|[1-9]\d?(?:[${thousands}]\d\d)+[${thousands}]\d{3}|(?=${decimal}))(?:${decimal}(\d+))?(e[+-]?\d+)?$`,
    "i",
  );

const MAGNITUDE = { point: spelledWith("\\.", ","), comma: spelledWith(",", ".") };
const PLAIN = { point: /^-?(?:0|[1-9]\d{0,14})(?:\.\d+)?$/, comma: /^-?(?:0|[1-9]\d{0,14})(?:,\d+)?$/ };
/** As `-5`, `5-` or an accountant's `(5)`. */
const NEGATIVE = /^[-−–] ?(.+)$|^(.+)[-−]$|^\((.+)\)$/;

/**
 * A number as a person or a spreadsheet writes it. Digits that would not survive as one, after a leading zero or past
 * the precision of a double, are no number.
 */
export function readNumber(written: string, decimal: Decimal): number | undefined {
  if (PLAIN[decimal].test(written)) return Number(decimal === "comma" ? written.replace(",", ".") : written) || 0;

  // Makes full-width digits and no-break spaces plain, but would also make 10² into 102.
  const text = written.replace(/[\uFF08-\uFF19\u00A0\u2009\u202F]/g, (sign) => sign.normalize("NFKC"));
  const negative = NEGATIVE.exec(text)?.slice(1).join("");
  const [, whole, fraction = "0", exponent = ""] = MAGNITUDE[decimal].exec(negative ?? text.replace(/^\+/, "")) ?? [];
  if (whole === undefined) return undefined;
  const digits = Number(`${whole.replace(/\D/g, "")}.${fraction}`);
  const value = Number(`${whole.replace(/\D/g, "")}.${fraction}${exponent}`);
  if (digits > Number.MAX_SAFE_INTEGER || !Number.isFinite(value)) return undefined;
  return (negative ? -value : value) || 0;
}
