import { signal } from "@preact/signals";

const TYPING_EVERY_MS = 3000;
const TYPING_SHOWN_MS = 4500;

/** Who is connected, and who is typing. */
export class Presence {
  readonly online = signal<string[]>([]);
  readonly spectators = signal(0);
  readonly typing = signal<string[]>([]);
  private readonly timers = new Map<string, number>();
  private announcedAt = Number.NEGATIVE_INFINITY;

  constructor(private readonly announce: () => void) {}

  set(online: string[] = [], spectators = 0): void {
    this.online.value = online;
    this.spectators.value = spectators;
  }

  /** Announces that this seat is typing, at most once every few seconds. */
  typingHere(): void {
    if (performance.now() - this.announcedAt < TYPING_EVERY_MS) return;
    this.announcedAt = performance.now();
    this.announce();
  }

  typed(seat: string): void {
    clearTimeout(this.timers.get(seat));
    this.timers.set(
      seat,
      setTimeout(() => this.spoke(seat), TYPING_SHOWN_MS),
    );
    if (!this.typing.value.includes(seat)) this.typing.value = [...this.typing.value, seat];
  }

  spoke(seat = ""): void {
    if (this.typing.value.includes(seat)) this.typing.value = this.typing.value.filter((other) => other !== seat);
  }
}
