import type { RequestListener } from "node:http";
import type { Socket } from "node:net";

const MAX_QUEUED = 16;

/**
 * Node starts every request that a client has sent ahead on one connection, and keeps each answer in memory until the
 * earlier ones are read. A client that gets further ahead than any real one does is cut off.
 */
export function limitPipelining(listener: RequestListener): RequestListener {
  const queued = new WeakMap<Socket, number>();
  const add = (socket: Socket, count: number) => queued.set(socket, (queued.get(socket) ?? 0) + count);

  return (request, response) => {
    const { socket } = request;
    // An answer is given the socket when its turn comes.
    if (!response.socket) {
      if (queued.get(socket) === MAX_QUEUED) return void socket.destroy();
      add(socket, 1);
      response.once("socket", () => add(socket, -1));
    }
    listener(request, response);
  };
}
