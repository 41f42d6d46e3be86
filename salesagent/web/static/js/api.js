// Calls to the server. Each is about the data source that this tab's address names.

export const currentSource = () => new URLSearchParams(location.search).get("source") ?? "main";

export class ApiError extends Error {
  constructor({ error, status, ...details }) {
    super(error);
    Object.assign(this, { status, details });
  }
}

export const wasStopped = (error) => error.name === "AbortError";

const unreachable = () =>
  new ApiError({ error: "The server does not answer. Check that salesagent serve is still running, then try again." });

function lostConnection(error) {
  throw wasStopped(error) ? error : unreachable();
}

async function send(path, { body, method = body ? "POST" : "GET", query, signal, accept = "application/json" } = {}) {
  const given = Object.entries({ source: currentSource(), ...query }).flatMap(([name, value]) =>
    [value ?? []].flat().map((one) => [name, one]),
  );
  const isJson = body && !(body instanceof Blob);
  const response = await fetch(`/api/${path}?${new URLSearchParams(given)}`, {
    method,
    signal,
    body: isJson ? JSON.stringify(body) : body,
    headers: { accept, ...(isJson && { "content-type": "application/json" }) },
  }).catch(lostConnection);
  if (response.ok) return response;
  if (response.status === 401) dispatchEvent(new Event("signedout"));
  throw new ApiError({ ...(await response.json()), status: response.status });
}

export async function call(path, options) {
  const response = await send(path, options);
  return response.status === 204 ? null : response.json();
}

/** Passes each server-sent event to its handler in `on`, and returns the last one. Aborting stops the server's work. */
export async function stream(path, { on = {}, ...options }) {
  const response = await send(path, { ...options, accept: "text/event-stream" });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let name,
    line = "";
  for (let chunk; !(chunk = await reader.read().catch(lostConnection)).done;) {
    const pieces = chunk.value.split("\n");
    const rest = pieces.pop();
    for (const piece of pieces) {
      line += piece;
      if (line.startsWith("event: ")) name = line.slice(7);
      if (line.startsWith("data: ")) {
        const data = JSON.parse(line.slice(6));
        if (name === "error") throw new ApiError(data);
        if (["answer", "file", "done"].includes(name)) return data;
        on[name]?.(data);
      }
      line = "";
    }
    line += rest;
  }
  throw unreachable();
}

/** Has the server make a file, saves it, and returns its name. */
export async function download(path, options = {}) {
  const { name, media_type: type, contents } = await stream(path, options);
  const blob = new Blob([Uint8Array.from(atob(contents), (letter) => letter.charCodeAt(0))], { type });
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  return name;
}

const FRESH_FOR = 60_000;
const remembered = new Map();

/** For what a tab needs again and again. A failure is not remembered. */
export function once(path) {
  const key = `${currentSource()}/${path}`;
  if (!remembered.has(key)) {
    remembered.set(key, call(path));
    remembered.get(key).then(
      () => setTimeout(() => remembered.delete(key), FRESH_FOR),
      () => remembered.delete(key),
    );
  }
  return remembered.get(key);
}

export const forget = () => remembered.clear();
