// Drives the Pages, Reports, Details and Search views. views_test.cpp makes the crawl, and changes it when this
// script prints that it should, so the scenarios depend on their order.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { browser, checkViews, desktop, scenario } from "./scenario.js";

const { WEFT_CRAWL, WEFT_PROGRAM } = process.env;
const nile = "http://xn--bcher-kva.test/wiki/%D9%85%D8%B5%D8%B1/%D9%86%D9%8A%D9%84";
const details = (url) => `/page?${new URLSearchParams({ url })}`;
const scrolled = (page) => page.evaluate(() => Math.round(scrollY));
const link = (page, name) => page.getByRole("link", { name, exact: true });

await scenario(
  "links in are not counted before the first index, and then page to their end",
  async (page) => {
    await page.goto(details("http://outside.test/"));
    await page.getByText("Not counted yet").waitFor();
    console.log("Let the index be made.");
    await page.getByRole("heading", { name: "Links in (120)" }).waitFor();
    const sources = await page.locator(".links a").allTextContents();
    for (const stretch of ["51–100 of 120", "101–120 of 120"]) {
      await page.getByRole("button", { name: "Next" }).click();
      await page.getByText(stretch).waitFor();
      sources.push(...(await page.locator(".links a").allTextContents()));
    }
    assert.equal(new Set(sources).size, 120);

    await link(page, "http://docs.test/119").click();
    await page.getByRole("heading", { name: "Links out (2)" }).waitFor();
    await page.goBack();
    await page.locator("a:focus", { hasText: "docs.test/119" }).waitFor();
    assert.ok((await page.locator(".links").evaluate((list) => list.scrollTop)) > 0);
  },
);

await scenario("the filters of Pages lead to a failure, and to a download of the same rows", async (page) => {
  await page.goto("/pages");
  await page.getByText("1–100 of 124 URLs").waitFor();
  await page.getByLabel("Outcome").selectOption({ label: "any failure (2)" });
  await page.getByText("2 URLs", { exact: true }).waitFor();
  const [download] = await Promise.all([page.waitForEvent("download"), link(page, "Download CSV").click()]);
  assert.match(
    await text(await download.createReadStream()),
    /^url,.*\n.*gone,http_error,404.*\n.*dns_error.*\n$/,
  );

  await page.getByLabel("Skip reason").selectOption({ label: "robots (1)" });
  await page.getByText("Disallow: /private").waitFor();
  await link(page, "Clear").click();
  await page.getByText("124 URLs").waitFor();
  await page.keyboard.type("/BÜCHER.test/wiki/مصر\n");
  await page.getByText("1 URL", { exact: true }).waitFor();
  await page.getByLabel("Host").fill("no/host");
  await page.keyboard.press("Enter");
  await page.getByText("Host takes a host name").waitFor();
  assert.equal(await page.locator("input:focus").inputValue(), "no/host");
});

await scenario("Reports leads from the summary to every page with a broken link", async (page) => {
  await page.goto("/reports");
  await page.getByText("The crawl ran without scope.check_links").waitFor();
  await link(page, "Broken links: 1 URL").click();
  await page.getByRole("heading", { level: 1, name: "Broken links" }).waitFor();
  await link(page, "All 120 pages").click();
  await link(page, "3").click();
  await page.getByText("101–120 of 120").waitFor();
  assert.equal(await page.locator(".places li").count(), 20);
});

await scenario("Details shows items and Markdown, and Arabic on its own side", async (page) => {
  await page.goto(details(nile));
  for (const words of ["<b>Nile</b>", "Aswan Luxor", "Ada Quill", "after its scripts ran"])
    await page.getByText(words).waitFor();
  await page.getByRole("heading", { name: "Markdown" }).waitFor();
  await page.goto("/?q=nile");
  const title = await link(page, "نهر النيل").boundingBox();
  assert.ok(title.x > desktop.viewport.width / 2);
  const [first, second] = await Promise.all(
    (await page.locator("cite bdi").all()).map((part) => part.boundingBox()),
  );
  assert.ok(first.x < second.x, "the parts of a path stay in their order");
});

await scenario("URLs are readable unless that could mislead", async (page) => {
  await page.goto("/");
  const readable = (urls) =>
    page.evaluate(async (urls) => urls.map((await import("/readable.js")).readableUrl), urls);
  const honest = [
    "http://bücher.test/wiki/Санкт-Петербург?q=café au lait",
    "https://пример.рф:8443/東京タワー/(1)",
    "http://他们为什么不说中文.test/ουτοπία",
    "http://مثال.إختبار/مصر",
  ];
  assert.deepEqual(await readable(honest.map((url) => new URL(url).href)), honest);
  const misleading = [
    "http://аррӏе.test/", // All Cyrillic.
    "http://pаypal.test/аdmin", // One Cyrillic letter in each.
    "http://a.test/\u202Egpj.exe\u2066\u200B\u3164",
    "http://a.test/a／b∕c\u00A0ｄ",
    "http://a.test/a%2Fb%3F%25D0%25B0%0A%FF%C3%20%20x",
  ].map((url) => new URL(url).href);
  misleading.push("http://xn--.xn--99999999999999.xn--a-.test/");
  assert.deepEqual(await readable(misleading), misleading);
});

await scenario("Next repeats nothing, and Back finds its place, while the crawl goes on", async (page) => {
  const list = await browser.newPage({ baseURL: process.env.WEFT_URL });
  await list.goto("/pages?status=200");
  await list.getByText("1–100 of 121 URLs").waitFor();
  await page.goto("/?q=manual");
  await page.getByText("120 results").waitFor();
  const seen = await page.locator("cite").allTextContents();

  console.log("Let the crawl go on.");
  await list.getByRole("button", { name: "Now 151. Refresh" }).waitFor();
  await link(list, "Next").click();
  await list.getByText("101–121 of 121 URLs").waitFor();
  await list.goto("/");
  await list.getByText("151 pages indexed").waitFor();
  await list.close();

  for (const number of ["2", "3", "4"]) {
    await link(page, "Next").click();
    await page.locator(".pager [aria-current]", { hasText: number }).waitFor();
    seen.push(...(await page.locator("cite").allTextContents()));
  }
  assert.equal(new Set(seen).size, 40);

  const last = page.getByRole("link", { name: "Details" }).last();
  await last.scrollIntoViewIfNeeded();
  const top = await scrolled(page);
  assert.ok(top > 0);
  await last.click();
  await page.getByRole("heading", { name: "Record" }).waitFor();
  assert.equal(await scrolled(page), 0);
  for (const comeBack of [() => page.goBack(), () => page.reload()]) {
    await comeBack();
    await page.locator(".results li:last-child a:focus").waitFor();
    assert.equal(await scrolled(page), top);
    assert.deepEqual(await page.locator("cite").allTextContents(), seen.slice(30));
  }
});

const views = {
  pages: ["/pages?url=test/1", ".rows"],
  failures: ["/pages?outcome=failed&domain=somewhere.test", ".rows"],
  reports: ["/reports", ".entries"],
  report: ["/reports?name=broken&entry=0", ".pager"],
  items: [details(nile), ".items"],
  outside: [details("http://outside.test/"), ".links li"],
  arabic: ["/?q=nile", ".results"],
};

await scenario("every view that is opened while the server is down recovers", async (page) => {
  async function serve(port) {
    const server = spawn(WEFT_PROGRAM, ["serve", WEFT_CRAWL, "--listen", port]);
    const [line] = await once(server.stderr, "data");
    return { server, address: new URL(`${line}`.match(/http:\S+/)[0]) };
  }
  const first = await serve("0");
  const landmarks = { Pages: ".rows", Reports: ".entries", Map: ".node", Dashboard: ".figures" };
  const windows = {};
  try {
    for (const name of Object.keys(landmarks)) {
      windows[name] = name === "Pages" ? page : await browser.newPage();
      await windows[name].goto(first.address.href);
    }
  } finally {
    first.server.kill();
  }
  await once(first.server, "exit");
  for (const [name, window] of Object.entries(windows)) await link(window, name).click();
  await page.getByText("Waiting for the server").waitFor();
  const { server } = await serve(first.address.port);
  try {
    for (const [name, window] of Object.entries(windows)) {
      await window.waitForSelector(landmarks[name]);
      await window.getByText("doesn’t answer").first().waitFor({ state: "hidden" });
      await window.close();
    }
  } finally {
    server.kill();
  }
});

await checkViews(views);

await browser.close();
