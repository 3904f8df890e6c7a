// Drives the web page in headless Chromium. browser_test.cpp makes the crawl and serves it at WEFT_URL.
// With WEFT_SCREENSHOTS=DIRECTORY, it saves a picture of every view.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { browser, checkViews, scenario } from "./scenario.js";

const { WEFT_CRAWL } = process.env;

await scenario("searching and paging by keyboard", async (page) => {
  await page.goto("/");
  await page.getByText("27 pages indexed").waitFor();
  await page.keyboard.type("FOX\n");
  await page.getByText(/^23 results in/).waitFor();
  assert.deepEqual(await page.locator(".results mark").allTextContents(), Array(10).fill("fox"));
  await page.getByRole("link", { name: "3", exact: true }).press("Enter");
  await page.locator(".pager [aria-current]", { hasText: "3" }).waitFor();
  assert.equal(await page.locator(".results li").count(), 3);
  await page.goBack();
  await page.locator(".results li").nth(9).waitFor();
  await page.keyboard.type("/unicorn\n");
  await page.getByText("No results").waitFor();
  assert.equal(await page.getByRole("searchbox").inputValue(), "unicorn");
});

await scenario("a misspelt query gives partial matches and a link to its spelling", async (page) => {
  await page.goto("/?q=chaptre+7");
  await page.getByText("Nothing matches the whole query").waitFor();
  assert.deepEqual(await page.locator(".missing").allTextContents(), ["Missing: chaptre"]);
  await page.getByRole("link", { name: "chapter 7", exact: true }).click();
  await page.locator(".advice").waitFor({ state: "detached" });
  assert.equal(await page.getByRole("searchbox").inputValue(), "chapter 7");
  assert.equal(await page.locator(".results li").count(), 1);
});

await scenario("crawled and typed markup stays text", async (page) => {
  for (const path of ["/?q=<b>quokka</b>", "/page?url=http://home.test/markup", "/?q=quokka&type=images"]) {
    await page.goto(path);
    await page.locator("main").getByText("<b>quokka</b>").first().waitFor();
    assert.equal(await page.locator("img[src=x]").count(), 0);
  }
  await page.goto("/page?url=javascript:alert(1)");
  await page.getByText("must be an http or https URL").waitFor();
  await page.goto("/page?url=%20http://nowhere.test/");
  await page.getByText("Not in this crawl").waitFor();
  assert.equal(await page.locator("main a[href]").getAttribute("href"), "http://nowhere.test/");
});

await scenario("images say which are absent, and have a preview", async (page) => {
  await page.goto("/?q=otter");
  await page.getByRole("link", { name: "Images" }).click();
  await page.getByText("The image didn’t load").waitFor();
  await page.getByText("Not loaded from a local address").waitFor();
  assert.equal(await page.locator(".grid img").count(), 2);
  await page.getByRole("button", { name: "Otter one" }).click();
  const preview = page.getByRole("dialog");
  await preview.getByText("320 × 200").waitFor();
  await page.keyboard.press("Escape");
  await preview.waitFor({ state: "hidden" });
  await page.getByRole("button", { name: "Otter one" }).click();
  await preview.getByRole("link", { name: "Visit page" }).click();
  await page.waitForURL("**/gallery");
});

await scenario("a result leads to its record and links", async (page) => {
  await page.goto("/?q=chapter+7");
  await page.getByRole("link", { name: "Details" }).click();
  await page.getByRole("heading", { name: "Links in (1)" }).waitFor();
  await page.locator(".links").getByRole("link", { name: "home.test" }).first().click();
  await page.getByRole("heading", { name: "Links in (24)" }).waitFor();
  await page.getByRole("heading", { name: "Links out (25)" }).waitFor();
});

await scenario("the map folds, zooms, pans and finds", async (page) => {
  await page.goto("/map");
  const items = page.getByRole("treeitem");
  const item = (name) => page.getByRole("treeitem", { name });
  await item("down.test, unreachable").waitFor();
  await item("hub.test").locator(".fold").click();
  assert.equal(await items.count(), 4);
  for (const key of ["ArrowRight", "End", "ArrowUp", "Enter"]) await page.keyboard.press(key);
  assert.equal(await items.count(), 64);

  await page.getByRole("searchbox").fill("LEAF69");
  assert.deepEqual(await page.locator(".node title").allTextContents(), [
    "home.test",
    "hub.test",
    "leaf69.test",
  ]);
  const before = await item("hub.test").boundingBox();
  await page.mouse.move(before.x + 20, before.y + 10);
  await page.mouse.down();
  await page.mouse.move(before.x + 20, before.y + 110, { steps: 4 });
  await page.mouse.up();
  assert.equal(Math.round((await item("hub.test").boundingBox()).y - before.y), 100);
  assert.equal(await items.count(), 3, "a drag is no click");
  await page.getByRole("button", { name: "Zoom in" }).click();
  assert.ok((await item("hub.test").boundingBox()).width > before.width * 1.2);
});

await scenario("the dashboard follows the crawl", async (page) => {
  await page.goto("/dashboard");
  for (const text of ["DNS error", "slow.test", "busy.test", "Cluster: 1,234 pages in 2 shards"]) {
    await page.getByText(text).waitFor();
  }
  assert.equal(await page.getByRole("img", { name: "Peak 480" }).count(), 1);
  const file = join(WEFT_CRAWL, "activity.json");
  writeFileSync(file, readFileSync(file, "utf8").replace("page limit", "time limit"));
  await page.getByText("Stopped at the time limit.").waitFor();
});

const views = {
  welcome: ["/", ".welcome"],
  sites: ["/?q=fox", ".results"],
  partial: ["/?q=red+foxx", ".advice"],
  images: ["/?q=otter&type=images", ".grid"],
  page: ["/page?url=http://home.test/markup", ".fields"],
  map: ["/map", ".node"],
  dashboard: ["/dashboard", ".chart"],
};

await checkViews(views);

await browser.close();
