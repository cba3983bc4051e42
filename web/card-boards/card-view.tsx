import { GripHorizontal, Palette, X } from "lucide-react";
import { memo } from "react";
import { Button, Menu, MenuItem, MenuTrigger, Popover } from "react-aria-components";
import { CARD, CARD_COLORS, type Card, type Edit, editBetween, MAX_CARD_CHARS } from "#kernel/canvas";
import type { Pointing } from "../canvas/presence.ts";
import { colourOf } from "../ui/avatar.tsx";
import { toast } from "../ui/toast.tsx";
import { inWords } from "../ui/words.ts";
import { useDragging } from "./dragging.ts";

/** Paper, with dark text, in both themes. */
const PAPER: Record<Card["color"], string> = {
  yellow: "#fef0a5",
  orange: "#ffd9ad",
  pink: "#ffcfdc",
  purple: "#e0d4ff",
  blue: "#c4e3ff",
  green: "#c8f0c9",
  gray: "#e4e5ea",
};

const TOOL =
  "grid size-8 shrink-0 place-items-center rounded-md text-[#17181c99] -outline-offset-2 hover:bg-[#0000000f]";

interface CardViewProps {
  id: string;
  card: Card;
  rank: number;
  isNew: boolean;
  /** Someone else who is at work on it. */
  heldBy: string | undefined;
  edit(edit: Edit): void;
  point(change: Pointing): void;
}

export const CardView = memo(({ id, card, rank, isNew, heldBy, edit, point }: CardViewProps) => {
  function change(fields: Partial<Card>) {
    const made = editBetween(id, card, { ...card, ...fields });
    if (made) edit(made);
  }
  function remove() {
    edit({ id, remove: true });
    if (card.text) toast("Card deleted.", async () => edit({ id, create: card }));
  }
  const dragging = useDragging(card, change);

  return (
    <article
      aria-label={`Card ${rank}`}
      style={{
        ...{ left: card.x, top: card.y, width: CARD.width, height: CARD.height, background: PAPER[card.color] },
        ...(heldBy && colourOf(heldBy)),
      }}
      className={`absolute flex flex-col rounded-lg text-[#17181c] shadow-[0_1px_2px_#0000001f,0_4px_10px_-4px_#00000029] scheme-light focus-within:z-2 focus-within:shadow-float ${heldBy ? "ring-2 ring-[oklch(0.6_var(--chroma)_var(--hue))]" : ""}`}
      onFocus={() => point({ selected: [id] })}
      onBlur={() => point({ selected: [] })}
    >
      <div className="flex scroll-m-6 items-center pr-0.5">
        <button
          type="button"
          aria-label={`Move card ${rank}, with the arrow keys`}
          className="flex h-9 flex-1 cursor-grab! touch-none items-center gap-1.5 rounded-tl-lg pl-3 text-xs font-semibold text-[#17181cb3] tabular-nums -outline-offset-2 active:cursor-grabbing!"
          {...dragging}
        >
          {rank}
          <GripHorizontal className="opacity-40" />
        </button>
        <Colours picked={card.color} onPick={(color) => change({ color })} />
        <Button aria-label={`Delete card ${rank}`} className={TOOL} onPress={remove}>
          <X className="size-3.5" />
        </Button>
      </div>
      <textarea
        aria-label={`Text of card ${rank}`}
        placeholder="Write something…"
        // biome-ignore lint/a11y/noAutofocus: it was just asked for
        autoFocus={isNew}
        maxLength={MAX_CARD_CHARS}
        value={card.text}
        onChange={({ target }) => change({ text: target.value })}
        className="min-h-0 flex-1 resize-none px-3 pb-2 text-base leading-snug outline-none select-text md:text-sm"
      />
    </article>
  );
});

const Colours = ({ picked, onPick }: { picked: Card["color"]; onPick(color: Card["color"]): void }) => (
  <MenuTrigger>
    <Button aria-label={`Colour: ${picked}`} className={TOOL}>
      <Palette className="size-3.5" />
    </Button>
    <Popover offset={4} className="card shadow-float">
      <Menu className="flex gap-1.5 p-2 outline-none">
        {CARD_COLORS.map((color) => (
          <MenuItem
            key={color}
            aria-label={inWords(color)}
            textValue={color}
            onAction={() => onPick(color)}
            style={{ background: PAPER[color] }}
            className={`size-7 cursor-pointer rounded-full border-2 ${color === picked ? "border-muted" : "border-transparent"}`}
          />
        ))}
      </Menu>
    </Popover>
  </MenuTrigger>
);
