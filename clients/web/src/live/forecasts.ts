// Asks for odds one question at a time, and never for a button or form that has since changed.
import type { Command, Forecast } from "../wire/display";
import type { ClientFrame, Problem } from "../wire/frames";

export type Foreseen = { forecasts: Forecast[] } | { problem: Problem };

interface Question {
  id: string;
  command: Command;
  tell: ((answer: Foreseen) => void) | null;
}

const RETRY_MS = 500;

export class Forecasts {
  private questions: Question[] = [];
  private asked: Question | null = null;
  private count = 0;

  /** `send` says whether the frame went out. */
  constructor(private readonly send: (frame: ClientFrame) => boolean) {}

  /** Returns a function that withdraws the question. */
  ask(command: Command, tell: (answer: Foreseen) => void): () => void {
    const question: Question = { id: `f${this.count++}`, command, tell };
    this.questions.push(question);
    this.next();
    return () => {
      question.tell = null;
    };
  }

  /** False if `id` was not a question's. */
  answered(id: string | undefined, answer: Foreseen): boolean {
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

  /** The socket is new, so the open question is asked again. */
  resume(): void {
    this.asked = null;
    this.next();
  }

  private next(): void {
    this.questions = this.questions.filter(({ tell }) => tell);
    const [first] = this.questions;
    if (first && !this.asked && this.send({ op: "forecast", id: first.id, command: first.command })) this.asked = first;
  }
}
