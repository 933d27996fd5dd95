// A queue of requests for odds or previews. One is in flight at a time, and withdrawn ones are never sent.
import type { Command, Problem } from "../wire/derived";
import type { ClientFrame, ForecastView, Preview } from "../wire/types";

export type ForecastAnswer = { forecasts: ForecastView[] } | { problem: Problem };
export type PreviewAnswer = Preview | { problem: Problem };

interface Question<Answer> {
  id: string;
  command: Command;
  tell: ((answer: Answer) => void) | null;
}

const RETRY_MS = 500;

export class Questions<Answer extends ForecastAnswer | PreviewAnswer> {
  private questions: Question<Answer>[] = [];
  private asked: Question<Answer> | null = null;
  private count = 0;

  /** `send` says whether the frame went out. */
  constructor(
    private readonly op: "forecast" | "preview",
    private readonly send: (frame: ClientFrame) => boolean,
  ) {}

  /** Returns a function that withdraws the question. */
  ask(command: Command, tell: (answer: Answer) => void): () => void {
    const question: Question<Answer> = { id: `${this.op}${this.count++}`, command, tell };
    this.questions.push(question);
    this.next();
    return () => {
      question.tell = null;
    };
  }

  /** Returns false if `id` does not belong to the question in flight. */
  answered(id: string | undefined, answer: Answer): boolean {
    const question = this.asked;
    if (!question || question.id !== id) return false;
    this.asked = null;
    if ("problem" in answer && answer.problem.retry) {
      setTimeout(() => this.next(), RETRY_MS);
      return true;
    }
    question.tell?.(answer);
    question.tell = null;
    this.next();
    return true;
  }

  /** Call after reconnecting, to send the question in flight again. */
  resume(): void {
    this.asked = null;
    this.next();
  }

  private next(): void {
    this.questions = this.questions.filter(({ tell }) => tell);
    const [first] = this.questions;
    if (first && !this.asked && this.send({ op: this.op, id: first.id, command: first.command })) this.asked = first;
  }
}
