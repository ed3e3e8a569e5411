/** One behaviour that every implementation of a contract has. `run` rejects if it does not. */
export interface ConformanceCase {
  readonly name: string;
  run(): Promise<void>;
}
