// Requests to the server, each with the token from the page's address.

const token = new URLSearchParams(location.search).get("token");

export const url = (path, query = {}) => `/api/${path}?${new URLSearchParams({ ...query, token })}`;

export async function request(address, { body, signal } = {}) {
  const options = body && {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  };
  const response = await fetch(address, { ...options, signal }).catch((error) => {
    throw signal?.aborted ? error : new Error("The editor has stopped. Start it again to go on.");
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  const failure = new Error(error ?? "Something went wrong; the terminal has the details.");
  throw Object.assign(failure, { conflict: response.status === 409 });
}

export const get = async (path, query) => (await request(url(path, query))).json();
export const post = async (path, body = {}) => (await request(url(path), { body })).json();
