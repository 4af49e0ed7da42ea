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
