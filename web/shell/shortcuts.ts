import { useNavigate } from "@tanstack/react-router";
import { type Dispatch, type SetStateAction, useEffect, useRef } from "react";
import { useFlags } from "../preferences/flags.ts";
import { isTyping } from "../ui/keys.ts";

const CHORD_MS = 1500;

/** Ctrl+K or ⌘K toggles the palette and `/` opens it. `g`, then a destination's key, goes there. */
export function useShortcuts(setPaletteOpen: Dispatch<SetStateAction<boolean>>): void {
  const navigate = useNavigate();
  const { navigation } = useFlags();
  // Outside the effect, which runs again if the navigation changes between the two keys.
  const chordEndsAt = useRef(0);
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      const { key, timeStamp } = event;
      const isModified = event.metaKey || event.ctrlKey;
      if (isModified ? key === "k" : key === "/" && !isTyping(event)) {
        event.preventDefault();
        return setPaletteOpen((isOpen) => !isOpen);
      }
      if (isModified || event.altKey || isTyping(event)) return;
      const destination = timeStamp < chordEndsAt.current && navigation.find((each) => each.key === key);
      chordEndsAt.current = key === "g" ? timeStamp + CHORD_MS : 0;
      if (destination) void navigate({ to: destination.to });
    }
    // Captured, because React Aria's components stop the keys that reach them.
    addEventListener("keydown", onKeyDown, true);
    return () => removeEventListener("keydown", onKeyDown, true);
  }, [navigate, navigation, setPaletteOpen]);
}
