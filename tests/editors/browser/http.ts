// Requests that `fetch` would refuse to send, such as one with another Host.

import { once } from "node:events";
import { type IncomingHttpHeaders, type IncomingMessage, request, type RequestOptions } from "node:http";
import { text } from "node:stream/consumers";

export interface Response {
  status: number | undefined;
  headers: IncomingHttpHeaders;
  body: string;
}

/** `path` is sent as it is. */
export async function send(server: URL, path: string, options: RequestOptions = {}, body = ""): Promise<Response> {
  const outgoing = request(server, { ...options, path, agent: false }).end(body);
  const [incoming] = (await once(outgoing, "response")) as [IncomingMessage];
  return { status: incoming.statusCode, headers: incoming.headers, body: await text(incoming) };
}

export function post(server: URL, view: string, params: object | string, headers = {}): Promise<Response> {
  const options = { method: "POST", headers: { "Content-Type": "application/json", ...headers } };
  return send(server, `/api/${view}`, options, typeof params === "string" ? params : JSON.stringify(params));
}
