import type { Chat } from "@replicate-agent/core";
import type { Model } from "../compiler/catalog.js";
import type { Target } from "../compiler/target.js";
import { replaceCredentials } from "../values/credential-names.js";
import { hashOf } from "../values/hash.js";
import type { Secrets } from "../values/secrets.js";

type Inputs = Readonly<Record<string, unknown>>;

/** Hashes what a call asks for: the provider, the model's version and the input, with files by their content. */
export function requestOf({ agent, chat }: Target, { provider, info }: Model, input: Inputs): string {
  // An offline placeholder depends on the type of output that the agent declares.
  const offlineShape = provider.offline && [agent.outputType];
  return hashOf([provider.name, offlineShape, info.model, info.version, [input, requestChat(chat)]]);
}

/** Gives the part of an input that counts as the request. Secrets are left out, since a new key gives no new answer. */
export function requestInput(secrets: Secrets, { agent, model }: Target, input: Inputs): Inputs {
  return secrets.forKey(
    replaceCredentials(input, [model?.info.inputSchema, agent.inputSchema], () => undefined) as Inputs,
  );
}

/** Gives the part of a conversation that counts as the request. The data that only goes back to the provider is left out. */
export function requestChat(chat: Chat | undefined): Chat | undefined {
  if (!chat) return undefined;
  const turns = chat.turns.map(({ text, calls }) => ({
    text,
    calls: calls.map(({ providerData: _data, ...call }) => call),
  }));
  return { ...chat, turns };
}
