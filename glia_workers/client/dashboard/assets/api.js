// Asking the server.

const token = new URLSearchParams(location.search).get("token");

export const query = (given) =>
  new URLSearchParams(Object.entries(given).filter(([, value]) => value != null && value !== ""));

async function ask(path, options) {
  let response;
  try {
    response = await fetch(path, { ...options, headers: { Authorization: `Bearer ${token}` } });
  } catch {
    throw new Error("The dashboard has stopped. Run `glia dashboard` and open its new address.");
  }
  if (response.ok) return response.json();
  throw Object.assign(new Error(await response.text()), { status: response.status });
}

export const get = (name, given = {}) => ask(`/api/${name}?${query(given)}`);
export const post = (name, given = {}) =>
  ask(`/api/${name}`, { method: "POST", body: JSON.stringify(given) });

/** The page at `given.offset` or, if the list has shrunk to less than that, its last. */
export async function getPage(name, given) {
  const offset = Number(given.offset ?? 0);
  const page = await get(name, given);
  if (!offset || offset < page.total) return { ...page, offset };
  return getPage(name, {
    ...given,
    offset: Math.max(Math.ceil(page.total / page.size) - 1, 0) * page.size,
  });
}
