import { useMutation } from "@tanstack/react-query";
import { ArrowUp } from "lucide-react";
import { type KeyboardEvent, type PropsWithChildren, type ReactNode, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { Button } from "../../ui/button.tsx";
import { Notice } from "../../ui/notice.tsx";
import { useCompletion } from "./completion.tsx";
import { useDraft } from "./draft.ts";

export interface Outgoing {
  text: string;
  idempotency_key?: string;
}

export interface Typed {
  text: string;
  /** Replaces the text, and puts the caret at its end. */
  rewrite(text: string): void;
}

interface ComposerProps {
  conversation: string;
  label: string;
  /** Offered after an @. */
  names: readonly string[];
  /** Offered after a / that starts the message. */
  commands?: readonly string[];
  send(message: Outgoing): Promise<{ message_id?: string; unresolved?: string[] }>;
  /** Something that goes with the text is not ready. */
  isHeld?: boolean;
  autoFocus?: boolean;
  /** A row of controls under the text. */
  tools?(draft: Typed): ReactNode;
}

/** Safari ends a composition before the Enter that confirms it, which then shows only in this code. */
const COMPOSITION_KEY_CODE = 229;

export const ComposerArea = ({ children }: PropsWithChildren) => (
  <div className="mx-auto w-full max-w-4xl shrink-0 space-y-2 px-3 pb-3 md:px-6 md:pb-5">{children}</div>
);

export function Composer({ conversation, label, names, commands = [], send, isHeld, autoFocus, tools }: ComposerProps) {
  const { draft, setText, forget } = useDraft(conversation);
  const field = useRef<HTMLTextAreaElement>(null);
  const [caret, setCaret] = useState(0);
  const sending = useMutation({
    mutationFn: ({ text, key }: typeof draft) => send({ text, idempotency_key: key }),
    onSuccess: (_, { text }) => forget(text),
  });
  const canSend = draft.text.trim() !== "" && !isHeld;
  const submit = () => canSend && !sending.isPending && sending.mutate(draft);

  function rewrite(head: string, tail = "") {
    flushSync(() => {
      setText(head + tail);
      setCaret(head.length);
    });
    field.current?.focus();
    field.current?.setSelectionRange(head.length, head.length);
  }
  const completion = useCompletion(draft.text.slice(0, caret), names, commands, (typed, name) =>
    rewrite(`${draft.text.slice(0, caret - typed)}${name} `, draft.text.slice(caret)),
  );

  function onKeyDown(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing || event.keyCode === COMPOSITION_KEY_CODE) return;
    if (completion.takes(event)) return event.preventDefault();
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    submit();
  }

  const unknown = sending.data?.unresolved ?? [];
  return (
    <>
      {sending.error && <Notice tone="bad">Not sent, and your text is kept. {sending.error.message}</Notice>}
      {unknown.length > 0 && <Notice>No member is named {unknown.join(" or ")}, so that made no task.</Notice>}
      <div className="card relative flex flex-wrap items-end gap-x-2 border-edge p-1.5 has-[textarea:focus]:border-link">
        {completion.list}
        <textarea
          ref={field}
          rows={1}
          // biome-ignore lint/a11y/noAutofocus: only where the reader has just asked to write
          autoFocus={autoFocus}
          aria-label={label}
          aria-autocomplete="list"
          {...completion.fieldProps}
          placeholder={label}
          enterKeyHint="send"
          value={draft.text}
          onChange={({ target }) => {
            setText(target.value);
            setCaret(target.selectionStart);
          }}
          onSelect={({ currentTarget }) => setCaret(currentTarget.selectionStart)}
          onKeyDown={onKeyDown}
          className={`field-sizing-content max-h-52 min-w-0 flex-1 resize-none px-2 py-1.5 text-base outline-none md:text-sm ${tools ? "mb-1 basis-full" : ""}`}
        />
        {tools && (
          <div className="flex min-w-0 flex-1 flex-wrap items-center gap-1">{tools({ text: draft.text, rewrite })}</div>
        )}
        <Button
          look="primary"
          icon={ArrowUp}
          label="Send"
          isDisabled={!canSend}
          isPending={sending.isPending}
          onPress={submit}
        />
      </div>
    </>
  );
}
