import type { CSSProperties } from "react";

/** Who acts when no member does. */
export const SERVER = "(server)";

const FAMILIAR_HUES = new Map([
  ["codex", 172],
  ["claude", 45],
  ["grok", 297],
  ["gemini", 345],
  ["cursor", 100],
]);
/** Spread around the wheel, but for blue, which means "press here". */
const HUES = [15, 70, 125, 148, 195, 215, 320, 358];

function hueOf(name: string): number | undefined {
  const hash = [...name].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 9973, 0);
  return FAMILIAR_HUES.get(name) ?? HUES[hash % HUES.length];
}

/** For an element with `member-text` or `member-fill`. */
export const colourOf = (name: string) =>
  ({ "--hue": hueOf(name), "--chroma": name === SERVER ? 0 : 0.12 }) as CSSProperties;

const SIZES = {
  tiny: "size-5 rounded-md text-[10px]",
  small: "size-6 rounded-md text-[11px]",
  medium: "size-8 rounded-lg text-[13px]",
  large: "size-12 rounded-xl text-lg",
};

interface AvatarProps {
  name: string;
  size?: keyof typeof SIZES;
  /** The background class of a presence dot. */
  dot?: string;
}

export const Avatar = ({ name, size = "medium", dot }: AvatarProps) => (
  <span
    aria-hidden
    style={colourOf(name)}
    data-initials={name.replace(/[^a-z0-9]/g, "").slice(0, size === "tiny" ? 1 : 2)}
    className={`member-fill member-text relative inline-grid shrink-0 place-items-center font-semibold capitalize before:content-[attr(data-initials)] ${SIZES[size]}`}
  >
    {dot && (
      <span
        className={`absolute -right-0.5 -bottom-0.5 size-[30%] min-h-2 min-w-2 rounded-full ring-2 ring-raised ${dot}`}
      />
    )}
  </span>
);

export const MemberName = ({ name }: { name: string }) => (
  <span style={colourOf(name)} className="member-text font-medium">
    {name === SERVER ? "The server" : name}
  </span>
);
