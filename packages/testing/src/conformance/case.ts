/** One behaviour that every implementation of a contract must have. `run` rejects if the implementation lacks it. */
export interface ConformanceCase {
  readonly name: string;
  run(): Promise<void>;
}
