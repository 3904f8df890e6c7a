// Runs in each document before its own scripts, and in their world.

{
  // The tab's history holds the pages that were rendered before this one.
  History.prototype.back = History.prototype.forward = History.prototype.go = () => {};

  /**
   * Virtual time does not wait for work that the browser does elsewhere, so such calls leave a mark for the probe.
   * @param {any} owner
   * @param {string[]} names
   */
  const markCalls = (owner, names) => {
    for (const name of owner ? names : []) {
      owner[name] = new Proxy(owner[name], {
        apply(method, self, values) {
          performance.mark("weft-needs-real-time");
          return Reflect.apply(method, self, values);
        },
      });
    }
  };
  markCalls(IDBFactory.prototype, ["open"]);
  markCalls(globalThis.CacheStorage?.prototype, ["open", "match"]);
  markCalls(globalThis.SubtleCrypto?.prototype, ["digest", "importKey"]);
  markCalls(WebAssembly, ["compile", "compileStreaming", "instantiate", "instantiateStreaming"]);
}
