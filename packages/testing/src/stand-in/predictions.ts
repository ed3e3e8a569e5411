import { randomBytes } from "node:crypto";
import type { Clock } from "../server/clock.js";
import { Prediction, type PredictionRecord, type PredictionRequest } from "./prediction.js";

/** Every prediction of the account, oldest first. */
export class Predictions {
  readonly records: PredictionRecord[] = [];
  readonly #all: Prediction[] = [];
  readonly #byId = new Map<string, Prediction>();
  readonly #runCounts = new Map<string, number>();
  readonly #clock: Clock;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  create(request: PredictionRequest): Prediction {
    const prediction = new Prediction(randomBytes(13).toString("hex"), request, this.#clock);
    const { record } = prediction;
    this.records.push(record);
    this.#all.push(prediction);
    this.#byId.set(record.id, prediction);
    this.#runCounts.set(record.model, this.runCount(record.model) + 1);
    return prediction;
  }

  get(id: string): Prediction | undefined {
    return this.#byId.get(id);
  }

  runCount(model: string): number {
    return this.#runCounts.get(model) ?? 0;
  }

  slice(start: number, end: number): Prediction[] {
    return this.#all.slice(start, end);
  }

  /** How many were created before this time, which is also the position of the first that was not. */
  countBefore(time: number): number {
    let [low, high] = [0, this.records.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.records[middle] as PredictionRecord).createdAt < time) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  expireFinished(): void {
    for (const prediction of this.#all) prediction.dataRemoved = prediction.finished;
  }

  interruptRunning(): void {
    for (const prediction of this.#all) if (!prediction.finished) prediction.interrupt();
  }
}
