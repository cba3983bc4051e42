import { CircleAlert, CircleCheck, X } from "lucide-react";
import {
  Button,
  Text,
  UNSTABLE_Toast as Toast,
  UNSTABLE_ToastContent as ToastContent,
  UNSTABLE_ToastQueue as ToastQueue,
  UNSTABLE_ToastRegion as ToastRegion,
} from "react-aria-components";
import { noticeSignOut } from "../api/cache.ts";

interface News {
  text: string;
  isError?: boolean;
  undo?(): Promise<unknown>;
}

const queue = new ToastQueue<News>({ maxVisibleToasts: 1 });

function show(news: News, timeout: number) {
  queue.clear();
  queue.add(news, { timeout });
}

export const toast = (text: string, undo?: News["undo"]) => show({ text, undo }, undo ? 8000 : 4000);

export function toastError(error: Error): void {
  noticeSignOut(error);
  show({ text: error.message, isError: true }, 10_000);
}

export const Toasts = () => (
  <ToastRegion
    queue={queue}
    className="fixed inset-x-3 bottom-18 z-50 outline-none md:right-6 md:bottom-6 md:left-auto"
  >
    {({ toast }) => (
      <Toast
        toast={toast}
        className="card flex items-center gap-3 py-2.5 pr-2 pl-4 shadow-float motion-safe:animate-appear md:max-w-md"
      >
        {toast.content.isError ? <CircleAlert className="text-bad" /> : <CircleCheck className="text-good" />}
        <ToastContent className="min-w-0 flex-1">
          <Text slot="title">{toast.content.text}</Text>
        </ToastContent>
        {toast.content.undo && (
          <Button
            slot="close"
            aria-label="Undo"
            onPress={() => toast.content.undo?.().catch(toastError)}
            className="rounded px-1 font-medium text-link"
          >
            Undo
          </Button>
        )}
        <Button slot="close" className="rounded p-1.5 text-muted hover:text-ink">
          <X />
        </Button>
      </Toast>
    )}
  </ToastRegion>
);
