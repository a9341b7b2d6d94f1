// Requests to the service. A failure is an ApiError, whose status is 0 if nothing answered.

import { t } from "./language.js";
import { worded } from "./phrases.js";
import { queryOf } from "./routes.js";
import { author, refresh, state, token } from "./state.js";

// The texts in which the workbench puts the service's hints.
const HINTS = {
  sync_here: "hint.sync", await_sync: "hint.wait", restore_term: "hint.restore",
  decide_again: "hint.decide",
};

export class ApiError extends Error {
  constructor(status, body) {
    const advice = HINTS[body.hint];
    const plain = /^[\w.]+: .*should/.test(body.error) ? t("unusable") : body.error; // a validator's
    super(worded(advice ? `${body.cause} ${t(advice)}` : plain ?? t("failed", status)));
    this.status = status;
    this.suggestions = body.suggestions ?? [];
    this.conflicts = body.conflicts ?? [];
  }
}

async function request(path, options = {}) {
  const headers = { ...options.headers };
  if (token.get()) headers.Authorization = `Bearer ${token.get()}`;
  const reply = await fetch(path, { ...options, headers }).catch(() => {
    throw new ApiError(0, { error: t("unreachable") });
  });
  if (reply.ok) return reply;
  if (reply.status === 401 && state.thesauri.length) {
    state.thesauri = []; // the token has changed, so start again from its prompt
    refresh();
  }
  throw new ApiError(reply.status, await reply.json().catch(() => ({})));
}

const inside = (path) => `api/${encodeURIComponent(state.thesaurus)}/${path}`;

export const about = async () => (await request("api")).json();

export const fetchFile = (path, parameters = {}) => request(inside(path) + queryOf(parameters));

export const get = async (path, parameters) => (await fetchFile(path, parameters)).json();

/** For a lookup that answers with a single row. */
export const getOne = async (path, parameters) => [await get(path, parameters)].flat()[0];

export async function post(path, body = {}) {
  const reply = await request(inside(path), {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ ...body, author: author() || undefined }),
  });
  return reply.json();
}
