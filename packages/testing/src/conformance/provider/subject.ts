import type { CallRequest, Provider } from "@replicate-agent/engine";

/**
 * A provider, and the calls with which to try it. A job provider needs every field up to `countJobs`. For a `run`
 * provider, a field that is left out leaves out its case. Inputs are plain JSON, with no file or secret.
 */
export interface ProviderSubject<P extends Provider = Provider> {
  /** Gives a new instance, as another process would make it. All instances reach the same service. */
  provider(): P;
  /** Together, `model` and `input` make a call that succeeds. */
  readonly model: string;
  readonly input: CallRequest["input"];
  /** A name that `describe` refuses. */
  readonly unknownModel?: string;
  /** What to change for a call that is accepted and then fails. */
  readonly failing?: Partial<CallRequest>;
  /** What to change for a call that goes on until it is stopped, or until `finishSlow`. */
  readonly slow?: Partial<CallRequest>;
  /** Lets the slow jobs started so far succeed. Later ones are slow again. */
  finishSlow?(): unknown;
  /** How many jobs the service has ever accepted. */
  countJobs?(): number | Promise<number>;
  /** Seconds for which a job can be missing from the service's list, during which `recover` is repeated. Default 0. */
  readonly listDelay?: number;
  /** False if the service lists a job only once it has ended. `recover` must then stay in doubt. Default true. */
  readonly listsRunningJobs?: boolean;
  /** Seconds after which a case fails. Default 30. */
  readonly timeout?: number;
}
