// Asking the server.

const JSON_TYPE = "application/json";
export const token = new URLSearchParams(location.search).get("token");

export const query = (given) =>
  new URLSearchParams(Object.entries(given).filter(([, value]) => value != null && value !== ""));

async function ask(path, options) {
  let response;
  try {
    const headers = { Authorization: `Bearer ${token}`, Accept: JSON_TYPE };
    response = await fetch(path, { ...options, headers });
  } catch {
    throw new Error("The dashboard has stopped. Run `glia dashboard` and open its new address.");
  }
  if (response.ok) return response.json();
  // A refusal to act on something that has changed comes with the changes.
  const isDetailed = response.headers.get("Content-Type") === JSON_TYPE;
  const fault = isDetailed ? await response.json() : { message: await response.text() };
  throw Object.assign(new Error(), fault, { status: response.status });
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
