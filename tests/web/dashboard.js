// Watches a running crawl while it and its server are suspended, and then kills it. dashboard_test.cpp starts
// both, and gives their process ids.

import assert from "node:assert/strict";
import { browser, checkLooks, phone, scenario } from "./scenario.js";

const [crawl, server] = [process.env.WEFT_CRAWL_PID, process.env.WEFT_SERVER_PID].map(Number);

const comesToBe = (page, state) => page.locator(`#state[data-state="${state}"]`).waitFor();

async function openDashboard(page) {
  await page.goto("/dashboard");
  await page.getByRole("columnheader", { name: "Time left" }).waitFor();
}

async function expectNoLiveFigures(page) {
  assert.doesNotMatch(
    await page.locator("main").innerText(),
    /Time left|Queued|in flight|active|Limited by|\bnow\b/,
  );
}

async function expectNoticeInView(page, text) {
  await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
  assert.ok(await page.evaluate(() => scrollY > 200));
  await page.locator("#notice", { hasText: text }).waitFor();
  for (const top of [0, 100, 1e6]) {
    await page.evaluate((y) => scrollTo(0, y), top);
    const { y, height } = await page.locator("#notice").boundingBox();
    assert.equal(Math.round(y + height), page.viewportSize().height);
  }
  const [view, bar] = await Promise.all(["main", "body > header"].map((part) => page.locator(part).boundingBox()));
  assert.equal(Math.round(view.y + (await page.evaluate(() => scrollY))), Math.round(bar.height));
}

await scenario("each count leads to its URLs, and keeps the focus while the figures change", async (page) => {
  await openDashboard(page);
  const links = {
    "HTTP error": "/pages?outcome=http_error",
    "1 failed": "/pages?outcome=failed",
    robots: "/pages?reason=robots",
    "1 URL skipped": "/pages?kind=skipped",
    "a.test": "/pages?host=a.test",
  };
  for (const [name, href] of Object.entries(links)) {
    assert.equal(await page.getByRole("link", { name }).first().getAttribute("href"), href);
  }
  const pages = page.locator(".figures a").first();
  await pages.focus();
  await pages.filter({ hasNotText: new RegExp(`^${await pages.textContent()}$`) }).waitFor();
  await checkLooks(page, "running");
  await page.keyboard.press("Enter");
  await page.waitForURL("/pages?kind=fetched");
  await page.getByText(/a\.test:\d+\/1$/).waitFor();
});

const story = async (page) => {
  await openDashboard(page);
  process.kill(crawl, "SIGSTOP");
  process.kill(server, "SIGSTOP");
  await comesToBe(page, "no answer");
  await expectNoLiveFigures(page);
  await expectNoticeInView(page, "The server doesn’t answer");

  process.kill(server, "SIGCONT");
  await comesToBe(page, "not responding");
  await expectNoLiveFigures(page);
  await checkLooks(page, "suspended");
  await expectNoticeInView(page, "The crawl isn’t responding");

  process.kill(crawl, "SIGCONT");
  await comesToBe(page, "running");
  await page.getByRole("columnheader", { name: "Time left" }).waitFor();
  await page.locator("#notice").waitFor({ state: "hidden" });
  await checkLooks(page, "running");

  process.kill(crawl, "SIGKILL");
  await page.getByText("The crawl was cut off.").waitFor();
  await expectNoLiveFigures(page);
};
await scenario("a suspended server or crawl is told of, and a killed one has no live figures", story, phone);

await browser.close();
