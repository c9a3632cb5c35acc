// Requests to the server, each with its token and the plan that this tab shows.

const address = new URL(location.href);
let plan = address.searchParams.get("plan");

/** Swap the address's ticket for the token, which this browser's other tabs then use too. */
export async function signIn() {
  const ticket = address.searchParams.get("ticket");
  if (!ticket) return;
  const { token } = await (await request(`/token?ticket=${ticket}`, { body: {} })).json();
  if (token) localStorage.setItem("token", token);
  history.replaceState(null, "", "/");
}

/** Keep this tab to one plan, through reloads too. */
export function keepTo(key) {
  plan = key;
  history.replaceState(null, "", `/?plan=${key}`);
}

export function url(path, query = {}) {
  const token = localStorage.getItem("token") ?? "";
  return `/api/${path}?${new URLSearchParams({ ...query, ...(plan && { plan }), token })}`;
}

/** `away` means that the server has not heard the request, and `conflict` that it came too late. */
export class Refusal extends Error {
  constructor({ error, status = 0, theirs = undefined, gone = false }) {
    super(error ?? "Something went wrong; the terminal has the details.");
    this.away = status === 0 || status === 401;
    this.conflict = status === 409;
    this.theirs = theirs;
    this.gone = gone;
  }
}

const STOPPED = "The editor has stopped. Keep this tab open, and start it again to go on.";

export async function request(to, { body = undefined, signal = undefined } = {}) {
  const options = body && {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(to, { ...options, signal }).catch((error) => {
    throw signal?.aborted ? error : new Refusal({ error: STOPPED });
  });
  if (response.ok) return response;
  throw new Refusal({ ...(await response.json().catch(() => ({}))), status: response.status });
}

const answer = (response) =>
  response.json().catch(() => Promise.reject(new Refusal({ error: STOPPED })));

export const get = async (path, query) => answer(await request(url(path, query)));
export const post = async (path, body = {}) => answer(await request(url(path), { body }));
