// Crawls a site with Crawlee's PlaywrightCrawler, for bench/rendering.sh, and keeps what Weft keeps: each page's
// title, text and links. Usage: node render_peer.js URL BROWSER TABS

import { PlaywrightCrawler } from "crawlee";

const [url, executablePath, tabs] = process.argv.slice(2);

const crawler = new PlaywrightCrawler({
  minConcurrency: Number(tabs),
  maxConcurrency: Number(tabs),
  launchContext: { launchOptions: { executablePath } },
  async requestHandler({ page, request, enqueueLinks, pushData }) {
    await page.waitForSelector("main h1");
    await pushData({ url: request.url, title: await page.title(), text: await page.innerText("body") });
    await enqueueLinks();
  },
});
const { requestsFinished } = await crawler.run([url]);
console.log(requestsFinished);
