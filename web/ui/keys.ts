const TAKES_KEYS =
  "input:not([type=radio], [type=checkbox]), textarea, select, [contenteditable], [role=dialog], [data-has-own-keys]";

/** The key belongs to a field or a dialog, and is no shortcut. */
export const isTyping = ({ target }: KeyboardEvent) => target instanceof Element && target.closest(TAKES_KEYS) !== null;
