import { MINUTE } from "../../kernel/clock.ts";
import { requireConnection } from "../connections.ts";
import { isEmpty, type News, nextNews, pause } from "../news.ts";
import { announcedUpTo, moveAnnounced } from "./announced.ts";
import { isRunning, openWindows, type Window } from "./windows.ts";

const GLANCE_MS = 250;
/** A turn that is under way mostly finds new mail by itself, or at its stop hook. An interrupted one never stops. */
const BUSY_GRACE_MS = MINUTE;
/** A turn that has not read its mail in this time has probably died, which no hook reports. */
const SILENT_TURN_MS = 10 * MINUTE;

interface Watch {
  agent: string;
  window: Window;
  /** The process whose end is the window's end. */
  clientPid: number;
  /** Starts a turn in the window. If it throws, the news is left for another. */
  wake(): Promise<void> | void;
  signal?: AbortSignal;
  /** How long the client needs before a turn would be of use. */
  readyInMs?: number;
}

/** Mail that was announced to a window which did not read it, and that no turn is on its way to. */
const isOverlooked = ({ agent, window }: Watch, news: News | undefined) =>
  news?.has_unseen_mail === true &&
  !window.wasReminded &&
  !openWindows(agent).some(({ isBusy, activeAt }) => isBusy && Date.now() - activeAt < SILENT_TURN_MS);

/** Waits until this window is the one to wake, and wakes it. Resolves to false if the wait ended otherwise. */
export async function waitAndWake(watch: Watch): Promise<boolean> {
  const { agent, window, clientPid, wake, signal: deadline, readyInMs = 0 } = watch;
  const ending = new AbortController();
  const { signal } = ending;
  const isWanted = () => window.waiter === process.pid && isRunning(clientPid) && !deadline?.aborted;
  const isFront = () => isWanted() && openWindows(agent)[0]?.session === window.session;

  window.takeOverWaiting();
  const watchdog = setInterval(() => isWanted() || ending.abort(), GLANCE_MS);
  try {
    await pause(readyInMs, signal);
    for (let graceEndsAt: number | undefined; !signal.aborted; ) {
      // Only the front window asks the bus, so that ten windows spend no more of the agent's calls than one.
      if (!isFront() || (window.isBusy && Date.now() < (graceEndsAt ?? 0))) {
        await pause(GLANCE_MS, signal);
        continue;
      }
      const since = announcedUpTo(agent);
      // After the grace, a look: a wait would take later mail for that which has had its minute.
      const seconds = graceEndsAt === undefined ? undefined : 0;
      const news = await nextNews(requireConnection(agent), { since, signal, seconds });
      if (!news || !isFront()) continue;
      if (!news.has_unseen_mail) window.wasReminded = false;
      // A wait that the server cuts short answers with what it saw at its start, so that is looked at again.
      const isReminder =
        isEmpty(news) &&
        isOverlooked(watch, news) &&
        isOverlooked(watch, await nextNews(requireConnection(agent), { since, signal, seconds: 0 }));
      if (isEmpty(news) && !isReminder) {
        moveAnnounced(agent, since, news.cursor);
        graceEndsAt = undefined;
        await pause(GLANCE_MS, signal);
      } else if (!isReminder && window.isBusy && graceEndsAt === undefined) {
        graceEndsAt = Date.now() + BUSY_GRACE_MS;
      } else if (moveAnnounced(agent, since, news.cursor)) {
        window.mark("busy");
        window.wasReminded = isReminder;
        try {
          await wake();
          return true;
        } catch (error) {
          moveAnnounced(agent, news.cursor, since);
          window.close();
          throw error;
        }
      } else await pause(GLANCE_MS, signal);
    }
    return false;
  } finally {
    clearInterval(watchdog);
  }
}
