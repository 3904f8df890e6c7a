// Weft's view of a page. It runs in an isolated world, which shares the page's DOM and none of its JavaScript, so
// the page can neither see it nor change the functions that it calls.

/* exported probe */
// eslint-disable-next-line no-var -- Only a var may be declared again, when a page is probed anew.
var probe = {
  /** Whether the DOM has changed since the last frame was asked for. */
  hasChanged: false,
  observer: new MutationObserver(() => {
    probe.hasChanged = true;
    probe.observer.disconnect();
  }),

  /**
   * A measure of how much the page holds, for telling whether it still grows.
   * @param {Element | ShadowRoot} root
   * @returns {number}
   */
  size(root) {
    let size = root.querySelectorAll("a[href], img[src]").length + (root.textContent?.length ?? 0);
    for (const { shadowRoot } of root.querySelectorAll("*")) {
      if (shadowRoot instanceof ShadowRoot) size += probe.size(shadowRoot);
    }
    return size;
  },

  /** The animations and transitions that are under way and have an end. A page may wait for that. */
  animations() {
    return document.getAnimations().filter(
      ({ playState, playbackRate, timeline, effect }) =>
        playState === "running" &&
        playbackRate !== 0 &&
        timeline === document.timeline &&
        effect?.getComputedTiming().endTime !== Infinity,
    );
  },

  state() {
    return {
      size: document.body ? probe.size(document.body) : 0,
      // A change may start a transition, whose end the page only hears of in a later frame.
      wantsFrame: probe.hasChanged || probe.animations().length > 0,
      needsRealTime: performance.getEntriesByName("weft-needs-real-time").length > 0,
    };
  },

  /**
   * Ends the page's animations and lets the browser draw a frame, which runs the page's observers.
   * @param {boolean} scrolls
   * @returns {Promise<object>} The state before the frame.
   */
  draw(scrolls) {
    const state = probe.state();
    probe.hasChanged = false;
    probe.observer.observe(document, { subtree: true, childList: true, attributes: true });
    for (const animation of probe.animations()) animation.finish();
    if (scrolls) probe.scrollToEnd();
    return new Promise((resolve) => requestAnimationFrame(() => resolve(state)));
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
   * Where the fragment holds the route, a section of a page is named as in "#/guide?id=install".
   * @param {string} fragment
   * @returns {?string} The route alone, if the fragment names a section of this page.
   */
  routeOfSection(fragment) {
    const [, route, id] = /^(#!?\/[^?]*)\?(?:id|anchor)=([^&]*[^&\d][^&]*)$/.exec(fragment) ?? [];
    const isHere = route === (location.hash.split("?")[0] || "#/");
    return isHere && document.getElementById(new URLSearchParams(`=${id}`).get("") ?? "") ? route : null;
  },

  /**
   * Makes the copy's links mean to a parser what they mean to the browser.
   * @param {HTMLElement} root
   * @param {string} url The page's URL before any script changed it.
   */
  mendLinks(root, url) {
    const [asked] = url.split("#");
    const hasMoved = location.href.split("#")[0] !== asked;
    for (const link of root.querySelectorAll("a[href]")) {
      const href = link.getAttribute("href") ?? "";
      if (href === "" || href.startsWith("#")) {
        link.setAttribute("href", (hasMoved ? asked : "") + (probe.routeOfSection(href) ?? href));
      } else if (document.characterSet !== "UTF-8" && href.includes("?")) {
        // A query is sent in the page's own encoding, and the copy will be in UTF-8.
        link.setAttribute("href", Object.assign(document.createElement("a"), { href }).href);
      }
    }
    if (hasMoved) root.prepend(Object.assign(root.ownerDocument.createElement("base"), { href: document.baseURI }));
  },

  /**
   * Gives the page as HTML, and then ends it, so that none of its scripts runs when the tab moves on.
   * @param {string} url
   * @param {number} mostCharacters
   */
  finish(url, mostCharacters) {
    const root = document.documentElement ? probe.flatCopy() : document.createElement("html");
    probe.mendLinks(root, url);
    const result = {
      url: location.href,
      isSection: probe.routeOfSection(location.hash) !== null,
      html: `<!DOCTYPE html>${root.outerHTML}`.slice(0, mostCharacters),
    };
    try {
      document.open(); // This removes every listener.
      sessionStorage.clear();
      window.name = "";
      // The next page may differ from this one only in its route, and would then not be loaded anew.
      history.replaceState(null, "", "?weft-has-left");
      return { ...result, isClosed: true };
    } catch {
      return { ...result, isClosed: false }; // A sandboxed page or an XML one does not allow all this.
    }
  },
};
