// Weft's view of a page. It runs in an isolated world, which shares the page's DOM and none of its JavaScript, so
// the page can neither see it nor change the functions that it calls.

/* exported probe */
// eslint-disable-next-line no-var -- Only a var may be declared again, when a page is probed anew.
var probe = {
  /** A measure of how much the page holds, for telling whether it still grows. */
  size() {
    const links = document.querySelectorAll("a[href], img[src]").length;
    return links + (document.body?.textContent?.length ?? 0);
  },

  /**
   * Lets the browser draw a frame, which runs the page's animation callbacks and observers.
   * @param {boolean} scrolls
   * @returns {Promise<{size: number, needsRealTime: boolean}>} The size is that before the frame.
   */
  draw(scrolls) {
    const size = probe.size();
    if (scrolls) probe.scrollToEnd();
    const needsRealTime = performance.getEntriesByName("weft-needs-real-time").length > 0;
    return new Promise((resolve) => requestAnimationFrame(() => resolve({ size, needsRealTime })));
  },

  /** Many applications scroll an element of their own, and not the window. */
  scrollToEnd() {
    for (const element of [document.documentElement, ...document.querySelectorAll("body, body *")]) {
      if (element.scrollHeight > element.clientHeight && element.clientHeight > 0) {
        element.scrollTo({ top: element.scrollHeight, behavior: "instant" });
      }
    }
  },

  /**
   * The nodes that are shown inside a node, which for a shadow host or a slot are not its children.
   * @param {Node} node
   * @returns {Iterable<Node>}
   */
  shownIn(node) {
    if (node instanceof HTMLSlotElement && node.assignedNodes().length > 0) return node.assignedNodes();
    // A form's fields hide its properties of the same names.
    if (node instanceof HTMLFormElement) return Reflect.get(Node.prototype, "childNodes", node);
    return (node instanceof Element && node.shadowRoot ? node.shadowRoot : node).childNodes;
  },

  /** A copy of the page as it is shown, in a document that runs and loads nothing. */
  flatCopy() {
    const inert = document.implementation.createHTMLDocument();
    const root = inert.importNode(document.documentElement);
    /** @type {[Node, Node][]} */
    const pending = [[document.documentElement, root]];
    for (let next; (next = pending.pop()); ) {
      for (const child of probe.shownIn(next[0])) {
        if (child instanceof Element && child.localName === "noscript") continue;
        const copy = Node.prototype.appendChild.call(next[1], inert.importNode(child));
        if (child instanceof Element) pending.push([child, copy]);
      }
    }
    return root;
  },

  /**
   * Makes the copy's links mean to a parser what they mean to the browser.
   * @param {HTMLElement} root
   * @param {string} url The page's URL before any script changed it.
   */
  mendLinks(root, url) {
    const here = location.hash.split("?")[0] || "#/";
    for (const link of root.querySelectorAll("a[href]")) {
      const href = link.getAttribute("href") ?? "";
      // Where the fragment holds the route, a section of the page is named as in "#/guide?id=install".
      const [, route, id] = /^(#!?\/[^?]*)\?\w+=([^&]+)$/.exec(href) ?? [];
      if (route === here && document.getElementById(new URLSearchParams(`=${id}`).get("") ?? "")) {
        link.setAttribute("href", route);
      } else if (document.characterSet !== "UTF-8" && href.includes("?")) {
        // A query is sent in the page's own encoding, and the copy will be in UTF-8.
        link.setAttribute("href", Object.assign(document.createElement("a"), { href }).href);
      }
    }
    if (location.href.split("#")[0] !== url.split("#")[0]) {
      root.prepend(Object.assign(root.ownerDocument.createElement("base"), { href: document.baseURI }));
    }
  },

  /**
   * Gives the page as HTML, and then ends it, so that none of its scripts runs when the tab moves on.
   * @param {string} url
   * @param {number} mostCharacters
   */
  finish(url, mostCharacters) {
    const root = document.documentElement ? probe.flatCopy() : document.createElement("html");
    probe.mendLinks(root, url);
    const result = { url: location.href, html: `<!DOCTYPE html>${root.outerHTML}`.slice(0, mostCharacters) };
    try {
      document.open(); // This removes every listener.
      // The next page may differ from this one only in its route, and would then not be loaded anew.
      history.replaceState(null, "", "?weft-has-left");
      return { ...result, isClosed: true };
    } catch {
      return { ...result, isClosed: false }; // A sandboxed page or an XML one allows neither.
    }
  },
};
