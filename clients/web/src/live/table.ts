// One seat's live state at a table. It ties together the connection, the outbox, the checker and the view.
import { batch, computed, signal } from "@preact/signals";
import type { HeldSeat } from "../device/seats";
import { publicAddress } from "../route";
import type { Expectation } from "../trust/own-commands";
import { TableApi } from "../wire/api";
import { type Command, type Problem, patched } from "../wire/derived";
import type { ClientFrame, GameView, Role, SeatRequestView, ServerFrame, TableView, Welcome } from "../wire/types";
import { OUTCOMES } from "../words";
import { textsAt } from "./character-texts";
import { Connection } from "./connection";
import { Drafts } from "./drafts";
import { EarlierLines } from "./earlier-lines";
import { LoadedLog } from "./loaded-log";
import { Outbox, type Pending } from "./outbox";
import { Pictures } from "./pictures";
import { Presence } from "./presence";
import { type ForecastAnswer, type PreviewAnswer, Questions } from "./questions";
import { Trust } from "./trust";
import { Voice } from "./voice";

/** No roll can be made until the recent entries are checked, so few are asked for. Earlier lines follow afterwards. */
const RECENT_BYTES = 32_000;

export class LiveTable {
  readonly seat: string;
  readonly api: TableApi;
  readonly status = signal<"connecting" | "live" | "lost" | "closed">("connecting");
  /** Why the server closed this seat's connection for good. */
  readonly closing = signal<Problem | null>(null);
  /** The first welcome sets `view`, `game` and `readOnly`. Nothing reads them before that. */
  readonly view = signal(undefined as unknown as TableView);
  game!: GameView;
  readOnly = false;
  /** For the GM: who asks to have a seat back. Each connection is sent them anew. */
  readonly seatRequests = signal<SeatRequestView[]>([]);
  /** Whether the server now serves another build of the page than this one. */
  readonly isOutdated = signal(false);
  readonly log;
  readonly trust: Trust;
  readonly outbox: Outbox;
  readonly drafts: Drafts;
  readonly voice: Voice;
  readonly earlier: EarlierLines;
  readonly presence: Presence;
  readonly pictures: Pictures;
  readonly forecasts: Questions<ForecastAnswer>;
  readonly previews: Questions<PreviewAnswer>;
  /** Computed, so that whatever depends on the role is not drawn again for every change to the view. */
  private readonly currentRole = computed(() => this.view.value.seats[this.seat]?.role ?? this.held.role);
  private readonly connection: Connection;
  private welcomed: Welcome | null = null;
  /** Tells the server which view this page has. */
  private resume: string | undefined;
  private loadedAs: Role | null = null;

  constructor(
    readonly held: HeldSeat,
    private readonly showRefusal: (problem: Problem) => void,
  ) {
    const { table, seat, token } = held;
    this.seat = seat;
    this.api = new TableApi(table, token);
    this.log = signal(new LoadedLog(seat));
    this.trust = new Trust(this.api, seat, (frame) => this.connection.send(frame));
    this.drafts = new Drafts(this, `${table}.${seat}`);
    this.voice = new Voice(this);
    this.pictures = new Pictures(this.api);
    this.earlier = new EarlierLines(this);
    this.presence = new Presence(() => this.connection.send({ op: "typing" }));
    this.connection = new Connection({
      hello: () => ({
        op: "hello",
        token,
        after: this.trust.chain?.standing.seq,
        receipt: this.trust.receipts.held,
        resume: this.resume,
        recent_bytes: RECENT_BYTES,
        parts: true,
      }),
      received: (frame) => batch(() => this.received(frame)),
      lost: () => this.lost(),
    });
    this.outbox = new Outbox(`outbox.${table}.${seat}`, {
      isReady: () => this.status.value === "live",
      stamp: (nonce) => this.trust.checker.commands.sending(nonce, this.trust.checker.standing),
      send: (frame) => {
        this.connection.send(frame);
        this.connection.expectAnswer();
      },
      unclaimed: (pending, problem) => this.refusedEarlier(pending, problem),
    });
    const ask = (frame: ClientFrame) => {
      if (this.welcomed) this.connection.send(frame);
      return !!this.welcomed;
    };
    this.forecasts = new Questions("forecast", ask);
    this.previews = new Questions("preview", ask);
  }

  get role(): Role {
    return this.currentRole.value;
  }

  get isGm(): boolean {
    return this.role === "gm" && !this.readOnly;
  }

  /** Whether this seat takes part, as a GM or a player at a table that can still be written to. */
  get plays(): boolean {
    return this.role !== "spectator" && !this.readOnly;
  }

  /** Returns the function that disconnects. */
  connect(): () => void {
    this.connection.open();
    const [stopAdopting, withdraw] = [this.outbox.startAdopting(), this.trust.startWitnessing()];
    const closePictures = this.pictures.open();
    return () => {
      closePictures();
      withdraw();
      this.connection.close();
      stopAdopting();
    };
  }

  /** Continues from the server's current history, although it differs from the one that the server signed. */
  acceptHistory(): void {
    this.trust.accept();
    this.loadAnew();
  }

  /** Resolves to null once the command is in the log, or to its refusal. */
  send(command: Command, label = "", expectation: Expectation = {}): Promise<Problem | null> {
    return this.outbox.add(command, label, expectation);
  }

  /** Sends a command, and shows its refusal if there is one. */
  async act(command: Command, label = "", expectation: Expectation = {}): Promise<boolean> {
    const problem = await this.send(command, label, expectation);
    if (problem && problem.code !== "no_change") this.showRefusal(problem);
    return !problem;
  }

  private received(frame: ServerFrame): void {
    this.trust.heard(frame);
    switch (frame.op) {
      case "welcome":
        this.welcome(frame);
        break;
      case "entries":
        this.entries(frame);
        break;
      case "checkpoint":
        this.resume = frame.resume ?? this.resume;
        break;
      case "ack": {
        const sent = this.outbox.answered(frame.id, null);
        if (sent?.stamp) this.trust.checker.commands.acked({ ...sent, ...sent.stamp }, frame.seq);
        break;
      }
      case "refused":
        this.refused(frame.id ?? undefined, frame);
        break;
      case "preview":
        this.previews.answered(frame.id, frame);
        break;
      case "forecast":
        this.forecasts.answered(frame.id, { forecasts: frame.forecasts });
        break;
      case "typing":
        if (frame.seat) this.presence.typed(frame.seat);
        break;
      case "presence":
        this.presence.set(frame.online, frame.spectators);
        break;
      case "seat_requests":
        this.seatRequests.value = frame.requests;
        break;
      case "closing":
        this.closedBy(frame);
    }
    this.trust.respond();
  }

  private refused(id: string | undefined, problem: Problem): void {
    if (this.forecasts.answered(id, { problem }) || this.previews.answered(id, { problem })) return;
    const sent = this.outbox.answered(id, problem);
    const { head, report, checker } = this.trust;
    const isUnexplained = sent?.stamp && checker.commands.refused({ ...sent, ...sent.stamp }, problem.code, head);
    // A line may be sent before its preview has said whether it rolls.
    if (isUnexplained && sent.draws === undefined && sent.command.type === "say")
      this.previews.ask(sent.command, (answer) => "draws" in answer && answer.draws && report(head, "draw_refused"));
  }

  private welcome(frame: Welcome): void {
    this.isOutdated.value = !import.meta.url.includes(`/page/${frame.page}/`);
    // A new role reads different entries, so the log is loaded again.
    const roleChanged = this.trust.chain && frame.role !== this.loadedAs;
    this.loadedAs = frame.role;
    if (!this.trust.chain) this.log.value = new LoadedLog(this.seat);
    if (!this.trust.welcome(frame) || roleChanged) {
      this.loadAnew();
      return;
    }
    this.welcomed = frame;
    this.game = frame.game ?? this.game;
    Object.assign(OUTCOMES, this.game.outcomes);
    this.readOnly = !!frame.read_only;
    this.view.value = frame.view ?? patched(this.view.value, frame.patch ?? {});
    this.resume = frame.resume;
    publicAddress.value = frame.address ?? null;
    this.presence.set(frame.online, frame.spectators);
    this.forecasts.resume();
    this.previews.resume();
    this.pictures.retry();
    this.progressed();
  }

  private entries({ entries, lines = [], view, resume }: ServerFrame & { op: "entries" }): void {
    const log = this.log.value;
    const checked = this.trust.follow(entries, lines, log.marks);
    log.add(checked, "newer");
    if (view) this.view.value = patched(this.view.value, view);
    this.resume = resume ?? this.resume;
    this.drafts.observe(checked.bodies.values());
    this.voice.observe(checked.bodies.values());
    this.pictures.observe(checked.bodies.values());
    textsAt(this.api).observe(checked.bodies.values());
    for (const line of lines) this.presence.spoke(line.by);
    this.progressed();
  }

  private progressed(): void {
    const { chain } = this.trust;
    if (!chain || !this.welcomed || this.trust.head < this.welcomed.head) return;
    if (this.status.value !== "live" && !this.readOnly) this.earlier.fill();
    this.status.value = "live";
    this.voice.start();
    this.outbox.flush();
  }

  private closedBy(problem: Problem): void {
    if (problem.code === "role_changed") this.loadAnew();
    else if (problem.retry) this.connection.drop();
    else {
      this.connection.close();
      this.trust.lost();
      this.status.value = "closed";
      this.closing.value = problem;
    }
  }

  private loadAnew(): void {
    this.trust.forgetLog();
    this.resume = undefined;
    this.connection.drop();
  }

  private lost(): void {
    this.welcomed = null;
    this.seatRequests.value = [];
    this.trust.lost();
    this.outbox.interrupt();
    this.status.value = "lost";
  }

  private refusedEarlier({ command, shared }: Pending, problem: Problem): void {
    if (command.type === "say") this.drafts.refuse(command, problem, shared?.nonce);
    else if (problem.code !== "no_change") this.showRefusal(problem);
  }
}
