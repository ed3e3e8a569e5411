import { once } from "node:events";
import { createServer } from "node:http";
import { text as readAll } from "node:stream/consumers";

export const delta = (fields, finish_reason = null) => ({
  choices: [{ index: 0, delta: fields, finish_reason }],
});
export const finish = (reason = "stop") => delta({}, reason);
export const usage = (prompt_tokens, completion_tokens) => ({
  choices: [],
  usage: { prompt_tokens, completion_tokens },
});

/** Replies are functions of the response. This one sends events and leaves the stream open. */
export const begin =
  (...events) =>
  (response) => {
    response.writeHead(200, { "content-type": "text/event-stream" });
    const lines = events.map(
      (event) => `data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`,
    );
    return new Promise((resolve) => response.write(lines.join(""), resolve));
  };

export const stream =
  (...events) =>
  (response) =>
    begin(...events, "[DONE]")(response).then(() => response.end());

/** Sends events, and then drops the connection. */
export const cut =
  (...events) =>
  (response) =>
    begin(...events)(response).then(() => response.socket.end());

export const say = (...pieces) =>
  stream(...pieces.map((content) => delta({ content })), finish(), usage(7, 3));

export const status =
  (code, body, headers = {}) =>
  (response) => {
    const json = typeof body !== "string";
    response.writeHead(code, { "content-type": json ? "application/json" : "text/plain", ...headers });
    response.end(json ? JSON.stringify(body) : body);
  };

export const listing = (ids, owned_by = "someone") =>
  status(200, { data: ids.map((id) => ({ id, owned_by })) });

/** A chat completions server on loopback. It gives `replies` in order, and then the last one again. */
export async function startChatServer({
  replies = [say("Hel", "lo")],
  models = listing(["tiny"]),
  model = status(404, "Not found"),
} = {}) {
  const requests = [];
  const bodies = [];
  const server = createServer(async (request, response) => {
    const { url, headers } = request;
    const seen = { url, headers, closed: once(response, "close") };
    requests.push(seen);
    if (url === "/v1/models") return models(response);
    if (url !== "/v1/chat/completions") return model(response);
    const body = JSON.parse(await readAll(request));
    bodies.push(body);
    return (replies[bodies.length - 1] ?? replies.at(-1))(response, body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    baseUrl: `http://127.0.0.1:${server.address().port}/v1`,
    requests,
    bodies,
    close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  };
}
