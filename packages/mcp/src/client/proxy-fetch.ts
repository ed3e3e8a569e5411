const LOOPBACK = /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

/** `fetch` through the environment's proxy, by the rules that providers follow. This machine is reached directly. */
export async function proxyFetch(url: string | URL, init?: RequestInit): Promise<Response> {
  const httpProxy = proxyIn("HTTP_PROXY");
  const httpsProxy = proxyIn("HTTPS_PROXY");
  if (!(httpProxy || httpsProxy) || LOOPBACK.test(new URL(url).hostname)) return fetch(url, init);
  return (await import("./proxy-transport.js")).send(url, init, { httpProxy, httpsProxy });
}

function proxyIn(variable: string): string {
  const value = (process.env[variable.toLowerCase()] || process.env[variable] || "").trim();
  return value === "" || value.includes("://") ? value : `http://${value}`;
}
