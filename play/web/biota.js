// Runs game.wasm in a page that has loaded wasm_exec.js and has an element with the id "output".
// The body gets the class "headless" for such a run, and data-exit when the game has ended.
//
// Each parameter of the URL is a flag: ?players=2&spectate is -players=2 -spectate.
// Those after a # count too, and are not sent to the server: put the key there.
// An invite after the # is -join.
const fragment = location.hash.slice(1);
const flags = new Map([
  ...new URLSearchParams(location.search),
  ...(/^biota\d/i.test(fragment) ? [["join", fragment]] : new URLSearchParams(fragment)),
]);
if ((flags.has("room") || flags.has("host")) && !flags.has("relay")) {
  flags.set("relay", new URL("relay", location.href).href.replace(/^http/, "ws"));
}
if ((flags.has("host") || flags.has("join")) && !flags.has("page")) {
  flags.set("page", location.origin + location.pathname);
}
document.body.classList.toggle("headless", flags.has("headless"));
addEventListener("hashchange", () => location.reload());

const output = document.getElementById("output");
const decoder = new TextDecoder();
fs.writeSync = (fd, bytes) => {
  const text = document.createElement("span");
  text.className = fd === 1 ? "stdout" : "stderr";
  text.textContent = decoder.decode(bytes, { stream: true });
  output.append(text);
  return bytes.length;
};

const go = new Go();
go.argv = ["game", ...[...flags].map(([name, value]) => value === "" ? `-${name}` : `-${name}=${value}`)];
go.exit = code => { document.body.dataset.exit = code; };
WebAssembly.instantiateStreaming(fetch("game.wasm"), go.importObject)
  .then(({ instance }) => {
    output.textContent = "";
    return go.run(instance);
  })
  .catch(error => {
    output.append(`The game could not run: ${error}\n`);
    go.exit(2);
  });
