/**
 * The data set's name for the service at each origin. The data set has patterns of its own, but they also match names
 * such as `api.openai.com.example`, and it would have to be loaded to read them. Hosts whose prices depend on a region,
 * a deployment or a search fee, such as Azure, Bedrock, Vertex and Perplexity, are left out.
 */
const HOSTS: ReadonlyMap<string, string> = new Map([
  ["https://api.anthropic.com", "anthropic"],
  ["https://api.cerebras.ai", "cerebras"],
  ["https://api.deepseek.com", "deepseek"],
  ["https://api.fireworks.ai", "fireworks"],
  ["https://api.groq.com", "groq"],
  ["https://api.mistral.ai", "mistral"],
  ["https://api.moonshot.ai", "moonshotai"],
  ["https://api.openai.com", "openai"],
  ["https://api.together.xyz", "together"],
  ["https://api.x.ai", "x-ai"],
  ["https://generativelanguage.googleapis.com", "google"],
  ["https://openrouter.ai", "openrouter"],
]);

/** Gives the data set's name for the service at a URL. A local server or a proxy has none, whatever models it serves. */
export function knownHost(baseUrl: string | undefined): string | undefined {
  return baseUrl !== undefined && URL.canParse(baseUrl) ? HOSTS.get(new URL(baseUrl).origin) : undefined;
}
