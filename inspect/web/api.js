// Requests to the game. Relative URLs carry the token.

import { route } from "./route.js";

// Every request is about the seat in the address, if there is one.
function encode(params) {
  const pairs = Object.entries({ seat: route().seat, ...params }).flatMap(([name, value]) => [value ?? []].flat().map((one) => [name, one]));
  return new URLSearchParams(pairs);
}

async function request(url, options) {
  let response;
  try {
    response = await fetch(url, options);
  } catch {
    throw Object.assign(new Error("Nothing answers at this address: the program may have ended."), { lost: true });
  }
  if (response.ok) return response;
  const message = (await response.text()).trim();
  throw Object.assign(new Error(message), { status: response.status, lost: response.status === 503, silent: response.headers.has("Retry-After") });
}

export const fetchFile = (name, params, signal) => request(`api/${name}?${encode(params)}`, { signal });

export const get = async (name, params, signal) => (await fetchFile(name, params, signal)).json();

export const post = (name, params = {}) => request(`api/${name}`, { method: "POST", body: encode(params) });
