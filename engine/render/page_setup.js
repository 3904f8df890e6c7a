// Runs in each document before its own scripts, and in their world.

{
  // The tab's history holds the pages that were rendered before this one.
  History.prototype.back = History.prototype.forward = History.prototype.go = () => {};

  // Frames and idle moments come in real time, of which a page gets next to none. So they become timers.
  const { setTimeout, clearTimeout } = window;
  let frames = 0;
  /** @type {Map<number, FrameRequestCallback>} */
  const callbacks = new Map();
  let lastId = 0;
  let isFrameDue = false;
  const runFrame = () => {
    isFrameDue = false;
    const time = performance.now();
    for (const id of [...callbacks.keys()]) {
      const callback = callbacks.get(id);
      callbacks.delete(id);
      try {
        callback?.(time);
      } catch (error) {
        reportError(error);
      }
    }
  };
  window.requestAnimationFrame = (callback) => {
    // An animation that never ends gets four frames a second.
    if (!isFrameDue) setTimeout(runFrame, ++frames > 120 ? 250 : 16);
    isFrameDue = true;
    callbacks.set(++lastId, callback);
    return lastId;
  };
  window.cancelAnimationFrame = (id) => void callbacks.delete(id);
  window.requestIdleCallback = (callback) => {
    let left = 50; // The clock stands still while a script runs.
    return setTimeout(() => callback({ didTimeout: false, timeRemaining: () => Math.max(left--, 0) }), 20);
  };
  window.cancelIdleCallback = (id) => clearTimeout(id);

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
