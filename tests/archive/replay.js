// Opens a WACZ file in ReplayWeb.page, in a browser that can reach nothing else, and says what each page shows.
//
//   node replay.js FILE.wacz < visits > results
//
// Each line of input is {"url", "ts", "awaited"}: a page, its time as in the page list, and any text to wait for. Each
// line of output adds the page's "text" and what was "missing". WEFT_SCREENSHOTS names a folder for pictures.

import { once } from "node:events";
import { createReadStream, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { launchChromium } from "../support/chromium.js";

/** @typedef {{url: string, ts: string, awaited?: string}} Visit */

const { WEFT_SCREENSHOTS } = process.env;
const app = fileURLToPath(new URL("../../node_modules/replaywebpage/", import.meta.url));
const files = new Map([
  ["/", [join(app, "index.html"), "text/html"]],
  ["/ui.js", [join(app, "ui.js"), "text/javascript"]],
  ["/sw.js", [join(app, "sw.js"), "text/javascript"]],
  ["/crawl.wacz", [process.argv[2], "application/zip"]],
]);

/** @type {import("node:http").RequestListener} */
function serve(request, response) {
  const [file, type] = files.get(request.url.split("?")[0]) ?? [];
  if (!file) return response.writeHead(404).end();
  const { size } = statSync(file);
  const [range, first, last] = request.headers.range?.match(/(\d*)-(\d*)/) ?? [];
  const start = first === "" ? Math.max(size - Number(last), 0) : Number(first ?? 0);
  const end = first && last ? Math.min(Number(last), size - 1) : size - 1;
  response.writeHead(range ? 206 : 200, {
    "Content-Type": type,
    "Content-Length": end - start + 1,
    "Accept-Ranges": "bytes",
    ...(range && { "Content-Range": `bytes ${start}-${end}/${size}` }),
  });
  if (request.method === "HEAD") return response.end();
  const stream = createReadStream(file, { start, end });
  response.on("close", () => stream.destroy());
  stream.pipe(response);
}

/**
 * The archived URL behind a request of a replayed page, or nothing if the request is the application's own.
 * @param {import("playwright-core").Request} request
 */
function archivedUrl(request) {
  if (request.serviceWorker()) return undefined;
  const url = request.url();
  return url.startsWith(origin) ? url.match(/\/w\/.*?\/((?:https?:)?\/\/.*)/)?.[1] : url.match(/^http.*/)?.[0];
}

/**
 * @param {import("playwright-core").BrowserContext} context
 * @param {Visit} visit
 * @param {number} number
 */
async function replay(context, { url, ts, awaited = "" }, number) {
  const page = await context.newPage();
  const missing = new Set();
  /** @type {Set<import("playwright-core").Request>} */
  const unanswered = new Set();
  page.on("request", (request) => archivedUrl(request) && unanswered.add(request));
  page.on("response", (response) => {
    unanswered.delete(response.request());
    if (response.status() >= 400) missing.add(archivedUrl(response.request()));
  });
  page.on("requestfailed", (request) => {
    unanswered.delete(request);
    // A player drops its request once it has enough.
    if (request.failure().errorText !== "net::ERR_ABORTED") missing.add(archivedUrl(request));
  });
  const place = new URLSearchParams({ view: "pages", url, ts: ts.replace(/\D/g, "") });
  await page.goto(`${origin}/?source=${origin}/crawl.wacz#${place}`);
  const body = page.frameLocator("wr-coll-replay iframe").locator("body");
  await body.filter({ hasText: new RegExp(awaited || "\\S") }).waitFor({ state: "attached" });
  do await page.waitForTimeout(200);
  while (unanswered.size > 0 || (await body.evaluate(({ ownerDocument }) => ownerDocument.readyState)) !== "complete");
  const text = await body.innerText();
  const undrawn = await body.evaluate(({ ownerDocument }) =>
    [...ownerDocument.images].filter((image) => image.currentSrc && image.complete && !image.naturalWidth).map(({ src }) => src),
  );
  if (WEFT_SCREENSHOTS) await page.screenshot({ path: join(WEFT_SCREENSHOTS, `replay-${number}.png`) });
  await page.close();
  return { url, ts, text, missing: [...new Set([...missing, ...undrawn])].filter(Boolean).sort() };
}

const server = createServer(serve).listen(0, "127.0.0.1");
await once(server, "listening");
const origin = `http://127.0.0.1:${server.address().port}`;
const browser = await launchChromium();
const context = await browser.newContext({ viewport: { width: 1280, height: 900 } });
context.setDefaultTimeout(90_000);
const visits = readFileSync(0, "utf8").split("\n").filter(Boolean);
for (const [number, line] of visits.entries()) console.log(JSON.stringify(await replay(context, JSON.parse(line), number)));
await browser.close();
server.close();
