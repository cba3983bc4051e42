import { useState } from "react";
import { randomId } from "../../api/random-id.ts";

interface Draft {
  text: string;
  /** Sending the same draft again after a lost answer stores it only once. */
  key: string;
}

const draftOf = (text: string): Draft => ({ text, key: randomId() });

/** What is typed in a conversation. It outlasts leaving the page, a reload and a failed send. */
export function useDraft(conversation: string) {
  const name = `draft ${conversation}`;
  const stored = (): Draft => JSON.parse(sessionStorage.getItem(name) ?? "null") ?? draftOf("");
  const [draft, setDraft] = useState(stored);

  function setText(text: string) {
    const next = draftOf(text);
    setDraft(next);
    sessionStorage.setItem(name, JSON.stringify(next));
  }

  /** Keeps whatever was typed while that was on its way. */
  function forget(sent: string) {
    const { text } = stored();
    if (text.startsWith(sent)) setText(text.slice(sent.length).trimStart());
  }
  return { draft, setText, forget };
}
