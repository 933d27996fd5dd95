// Commands on their way. One is in flight at a time, and a resend keeps its id, nonce and commitment.
import { signal } from "@preact/signals";
import { keep, recall } from "../device/remembered";
import { newSecret } from "../trust/hashes";
import type { Meant, Sent } from "../trust/own-rolls";
import type { Command } from "../wire/display";
import type { ClientFrame, Problem } from "../wire/frames";

const RETRY_MS = 1000;
/** A server hangs up on a frame far beyond its limit, and the command would then be sent again for ever. */
const MOST_BYTES = 512 * 1024;
const TOO_LARGE: Problem = {
  code: "limit",
  text: { ja: "一度に送れる上限（512 KiB）を超えています。", en: "That is past the limit of 512 KiB for one command." },
};

export interface Pending extends Meant {
  id: string;
  command: Command;
  /** What to call it while it waits. */
  label: string;
  /** Fixed when it is first sent. */
  stamp?: Stamp;
}

type Stamp = Pick<Sent, "nonce" | "commitment" | "after">;

export interface Post {
  isReady(): boolean;
  /** A fresh nonce, under the seat's commitment at the head of the log. */
  stamp(): Stamp;
  send(frame: ClientFrame): void;
  /** A refusal that nobody is waiting for, as the page was loaded anew. */
  unclaimed(pending: Pending, problem: Problem): void;
}

export class Outbox {
  readonly queue = signal<Pending[]>([]);
  /** Why the server has put off the first of them. */
  readonly putOff = signal<Problem | null>(null);
  private readonly waiting = new Map<string, (problem: Problem | null) => void>();
  private inFlight = false;

  /** The queue is kept for this tab alone, so two tabs never send each other's commands. */
  constructor(
    private readonly key: string,
    private readonly post: Post,
  ) {
    this.queue.value = recall<Pending[]>(key, "sessionStorage") ?? [];
  }

  /** Resolves to null once the command is in the log, or to its refusal. */
  add(command: Command, label: string, meant: Meant): Promise<Problem | null> {
    if (new Blob([JSON.stringify(command)]).size > MOST_BYTES) return Promise.resolve(TOO_LARGE);
    const id = newSecret().slice(0, 24);
    this.store([...this.queue.value, { id, command, label, ...meant }]);
    const answer = new Promise<Problem | null>((resolve) => this.waiting.set(id, resolve));
    this.flush();
    return answer;
  }

  holds(command: Command): boolean {
    const wanted = JSON.stringify(command);
    return this.queue.value.some((pending) => JSON.stringify(pending.command) === wanted);
  }

  flush(): void {
    const [first, ...rest] = this.queue.value;
    if (!first || this.inFlight || !this.post.isReady()) return;
    const stamp = first.stamp ?? this.post.stamp();
    this.store([{ ...first, stamp }, ...rest]);
    this.inFlight = true;
    this.post.send({ ...first.command, op: "command", id: first.id, nonce: stamp.nonce, commitment: stamp.commitment });
  }

  /** The link was lost, so whatever was in flight is sent again. */
  interrupt(): void {
    this.inFlight = false;
  }

  /** Takes the server's answer. Returns the command that it ends, if any. */
  answered(id: string | undefined, problem: Problem | null): Pending | undefined {
    const [first, ...rest] = this.queue.value;
    if (!first || first.id !== id) return;
    this.inFlight = false;
    this.putOff.value = problem?.retry ? problem : null;
    if (problem?.retry) {
      setTimeout(() => this.flush(), RETRY_MS);
      return;
    }
    this.store(rest);
    const resolve = this.waiting.get(id);
    this.waiting.delete(id);
    if (resolve) resolve(problem);
    else if (problem) this.post.unclaimed(first, problem);
    this.flush();
    return first;
  }

  private store(queue: Pending[]): void {
    this.queue.value = queue;
    keep(this.key, queue.length ? queue : undefined, "sessionStorage");
  }
}
