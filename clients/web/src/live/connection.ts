// Keeps one websocket open: it pings to detect a silent stall, and reconnects. A browser shows nothing of a message
// until it has it all, so large frames come in parts, each of which proves that the link still delivers.
import type { ClientFrame, ServerFrame } from "../wire/types";

const QUIET_MS = 15_000;
const QUIET_WHILE_WAITING_MS = 2_000;
const ANSWER_MS = 5_000;
const WELCOME_MS = 15_000;
const MOST_PATIENCE = 8;
/** The server drops a socket that it has not heard for 20 seconds, and its own ping may be stuck behind other frames. */
const SPEAK_EVERY_MS = 8_000;
/** The pace of a very slow link. A browser hands what it sends to the system at once, and cannot see it leave. */
const SENDING_MS_PER_CHARACTER = 0.5;
const LONGEST_PAUSE_MS = 5_000;

let openedAhead: WebSocket | undefined;

const newSocket = () => new WebSocket(`${location.origin.replace(/^http/, "ws")}/ws`);

/** Opening takes two round trips, which can pass while a seat is being fetched. The server closes an unused socket. */
export function openSocketAhead(): void {
  openedAhead?.close();
  openedAhead = newSocket();
}

function takeSocket(): WebSocket {
  const socket = openedAhead && openedAhead.readyState <= WebSocket.OPEN ? openedAhead : newSocket();
  openedAhead = undefined;
  return socket;
}

export interface Listener {
  hello(): ClientFrame;
  received(frame: ServerFrame): void;
  lost(): void;
}

export class Connection {
  private socket: WebSocket | null = null;
  private failures = 0;
  /** Multiplies the time allowed for an answer. It doubles when that runs out, in case the link is only very slow. */
  private patience = 1;
  private spokeAt = 0;
  /** When even a very slow link will have carried all that was sent. */
  private sentBy = 0;
  private silenceTimer = 0;
  private retry = 0;
  private probing = false;
  private closed = false;

  constructor(private readonly listener: Listener) {
    addEventListener("online", this.wake);
    document.addEventListener("visibilitychange", this.wake);
  }

  open(): void {
    clearTimeout(this.retry);
    const socket = takeSocket();
    this.socket = socket;
    this.sentBy = 0;
    this.giveUpAfter(WELCOME_MS);
    let parts = "";
    const greet = () => this.send(this.listener.hello());
    if (socket.readyState === WebSocket.OPEN) greet();
    else socket.onopen = greet;
    socket.onclose = () => this.drop();
    socket.onmessage = ({ data }) => {
      let frame: ServerFrame = JSON.parse(data);
      if (frame.op === "pong" && this.probing) this.patience = 1;
      this.after(QUIET_MS, () => this.probe());
      if (performance.now() - this.spokeAt > SPEAK_EVERY_MS) this.send({ op: "pong" });
      if (frame.op === "part") {
        parts += frame.text;
        if (!frame.last) return;
        [frame, parts] = [JSON.parse(parts), ""];
      }
      if (frame.op === "welcome") this.failures = 0;
      this.listener.received(frame);
    };
  }

  send(frame: ClientFrame): void {
    if (this.socket?.readyState !== WebSocket.OPEN) return;
    const text = JSON.stringify(frame);
    this.socket.send(text);
    this.spokeAt = performance.now();
    this.sentBy = Math.max(this.sentBy, this.spokeAt) + text.length * SENDING_MS_PER_CHARACTER;
  }

  /** Pings sooner than usual, because the server owes an answer. */
  expectAnswer(): void {
    if (!this.probing) this.after(QUIET_WHILE_WAITING_MS, () => this.probe());
  }

  /** Gives up this socket, and opens another after a pause. */
  drop(): void {
    this.release();
    this.listener.lost();
    if (this.closed) return;
    const pause = Math.min(LONGEST_PAUSE_MS, 250 * 2 ** this.failures++);
    this.retry = setTimeout(() => this.open(), pause * (0.5 + Math.random() / 2));
  }

  close(): void {
    this.closed = true;
    this.release();
    removeEventListener("online", this.wake);
    document.removeEventListener("visibilitychange", this.wake);
  }

  private probe(): void {
    this.send({ op: "ping" });
    this.giveUpAfter(ANSWER_MS);
    this.probing = true;
  }

  /** No answer can come while a large command is still on its way, so the time for that is added. */
  private giveUpAfter(delay: number): void {
    const sending = Math.max(0, this.sentBy - performance.now());
    this.after(sending + delay * this.patience, () => {
      this.patience = Math.min(MOST_PATIENCE, this.patience * 2);
      this.drop();
    });
  }

  private after(delay: number, then: () => void): void {
    this.probing = false;
    clearTimeout(this.silenceTimer);
    this.silenceTimer = setTimeout(then, delay);
  }

  private release(): void {
    clearTimeout(this.silenceTimer);
    clearTimeout(this.retry);
    if (!this.socket) return;
    this.socket.onopen = this.socket.onclose = this.socket.onmessage = null;
    this.socket.close();
    this.socket = null;
  }

  private readonly wake = () => {
    if (document.hidden) return;
    if (!this.socket) this.open();
    else if (this.socket.readyState === WebSocket.OPEN && !this.probing) this.probe();
  };
}
