// Asks _server.py.

import { unpack } from "../parcel.js";

const MOST_BYTES = 16 << 20; // as in _server.py
const TAB = crypto.randomUUID().slice(0, 13);
let sentVersion = null;

const STOPPED =
  "the server has stopped. Your drawing is safe in this tab: run leastway play again to go on";

/** Asking again will do, once the user has brought the server back. */
export class ServerGone extends Error {}
export const RETRY_MS = 1000;

export async function ask(question, request = {}) {
  const body = new TextEncoder().encode(JSON.stringify(request));
  if (body.length > MOST_BYTES) throw new Error("this is too much to send; the limit is 16 MiB");
  let [response, content] = [null, null];
  try {
    response = await fetch(`_private/${question}`, { method: "POST", body, cache: "no-store" });
    content = await response.arrayBuffer();
  } catch {
    throw new ServerGone(STOPPED);
  }
  if (response.ok) return unpack(content);
  const said = new TextDecoder().decode(content) || `the server answered ${response.status}`;
  if (response.status === 410) throw new ServerGone(said);
  throw Object.assign(new Error(said), { status: response.status });
}

/** The drawing goes along only if the server does not have it. */
export async function askAbout(drawing, question, request = {}) {
  const { source, rules, edits } = drawing.state;
  const brief = { ...request, tab: TAB, version: drawing.version };
  if (sentVersion === brief.version) {
    try {
      return await ask(question, brief);
    } catch (error) {
      if (error.status !== 409) throw error;
    }
  }
  sentVersion = brief.version;
  return ask(question, { ...brief, drawing: { source, rules, edits } });
}
