// Numbers and words.

export const count = (n) => n.toLocaleString("en-US");

export const plural = (n, noun) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;

export function bytes(n) {
  const power = Math.min(Math.floor(Math.log2(Math.max(n, 1)) / 10), 4);
  const size = n / 1024 ** power;
  return `${power && size < 100 ? size.toFixed(1) : Math.round(size)} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

export const formatNumber = (x) => x.toLocaleString("en-US", Math.abs(x) < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });

export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

// splitID splits Critter#12.1 into Critter and #12.1.
export function splitID(id) {
  const at = Math.max(id.lastIndexOf("#"), 0);
  return [id.slice(0, at), id.slice(at)];
}
