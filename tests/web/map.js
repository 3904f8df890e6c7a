// Drives the map. map_test.cpp runs the walk, which waits at 40 domains until WEFT_SITE is asked for /release.

import assert from "node:assert/strict";
import { browser, checkLooks, desktop, phone, scenario } from "./scenario.js";

const item = (page, name) => page.getByRole("treeitem", { name });
const names = (page) => page.locator(".node title").allTextContents();
const selection = (page) => page.locator(".node[aria-selected=true] title").textContent();
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const find = (page, text) => page.getByRole("searchbox").fill(text);
const corner = async (locator) => {
  const { x, y } = await locator.boundingBox();
  return [Math.round(x), Math.round(y)];
};

async function openMap(page) {
  await page.goto("/map");
  await page.getByText("522 domains").waitFor();
}

await scenario("a map that is opened early grows with the walk, around the selection", async (page) => {
  await page.goto("/map");
  await page.getByText("40 domains").waitFor();
  await item(page, "hub10.test").click();
  const before = await corner(item(page, "hub10.test"));
  await fetch(`${process.env.WEFT_SITE}/release`);
  await page.getByText("522 domains").waitFor();
  await page.getByRole("heading", { name: "Links to 13 domains" }).waitFor();
  assert.equal(await selection(page), "hub10.test");
  assert.deepEqual(await corner(item(page, "hub10.test")), before);
  await page.locator("#state", { hasText: "finished" }).waitFor();
  await page.getByText("482 listed").waitFor();
});

await scenario("a domain is found however it is typed", async (page) => {
  await openMap(page);
  const spellings = {
    "shop.test": [
      "www.shop.test",
      " HTTPS://www.Shop.test:8443/cart?id=1#top ",
      "shop.test.",
      "www.sho",
      "shop.test/a",
    ],
    "bücher.test": ["bücher", "BÜCH", "bu\u0308cher", "xn--bcher-kva", "http://www.bücher.test/Straße"],
  };
  for (const [domain, texts] of Object.entries(spellings)) {
    for (const text of texts) {
      await find(page, text);
      assert.deepEqual(await names(page), ["a.test", domain], text);
    }
  }
  await find(page, "leaf");
  assert.equal(await page.locator(".node.match").count(), 455);
});

await scenario("every link of a domain is listed, and leads to its place", async (page) => {
  await openMap(page);
  await find(page, "shop");
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "Links to 18 domains" }).waitFor();
  await page.locator("aside li button").nth(17).click();
  assert.equal(await selection(page), "ware-9.test");
  await page.getByRole("heading", { name: "ware-9.test" }).waitFor();
  const [node, frame] = [
    await item(page, "ware-9.test").boundingBox(),
    await page.getByRole("tree").boundingBox(),
  ];
  assert.ok(node.y >= frame.y && node.y + node.height <= frame.y + frame.height);
});

await scenario("all unfolds, a click does not fold, and a failed search changes nothing", async (page) => {
  await openMap(page);
  await press(page, "Unfold");
  assert.equal(await page.getByRole("treeitem").count(), 522);
  await item(page, "shop.test").click();
  await page.getByRole("heading", { name: "shop.test" }).waitFor();
  assert.equal(await page.getByRole("treeitem").count(), 522);
  await item(page, "shop.test").locator(".fold").click();
  assert.equal(await page.getByRole("treeitem").count(), 504);

  await press(page, "Zoom out");
  const before = [await names(page), await corner(item(page, "shop.test"))];
  await page.getByRole("searchbox").pressSequentially("shopx");
  await page.getByText("0 found among 522 domains").waitFor();
  await find(page, "");
  assert.deepEqual([await names(page), await corner(item(page, "shop.test"))], before);
});

await scenario("an unreachable domain leads to its URLs, and Back to the same map", async (page) => {
  await openMap(page);
  await press(page, "Unfold");
  await item(page, "shop.test").click();
  await page.keyboard.press("End");
  assert.equal(await selection(page), "down.test");
  const before = [await names(page), await corner(item(page, "down.test"))];
  await page.getByRole("link", { name: "unreachable: HTTP 500" }).click();
  await page.waitForURL("/pages?host=down.test&outcome=failed");
  await page.locator(".rows").getByRole("link", { name: "down.test" }).waitFor();
  await page.goBack();
  await page.getByRole("heading", { name: "down.test" }).waitFor();
  assert.deepEqual([await names(page), await corner(item(page, "down.test"))], before);
  assert.equal(await selection(page), "down.test");
});

for (const device of [desktop, phone]) {
  const story = async (page) => {
    await openMap(page);
    await find(page, "a-very-long");
    await page.keyboard.press("Enter");
    const heading = page.getByRole("heading", { name: "that-no-box-could-hold.example.test" });
    assert.ok(await heading.evaluate((element) => element.scrollWidth <= element.clientWidth));
    await find(page, "");
    await checkLooks(page, "walk");
  };
  await scenario(`a long name can be read at ${device.viewport.width} px`, story, device);
}

await scenario("a map of 50,000 domains keeps few of them in the document", async (page) => {
  const leaf = {
    depth: 1,
    parent: 0,
    status: "listed",
    reason: null,
    pages: 0,
    hosts: [],
    link_count: 0,
    links: [],
  };
  const domains = Array.from({ length: 50_000 }, (_, n) => ({ ...leaf, domain: `d${n}.test` }));
  Object.assign(domains[0], { depth: 0, parent: null });
  const map = { version: 1, current: true, group: "host", total: 60_000 };
  await page.route("/api/domains", (route) => route.fulfill({ json: { ...map, domains } }));
  await page.route("/api/domains?known=1", (route) => route.fulfill({ json: { ...map, domains: null } }));
  await page.goto("/map");
  await page.getByText("50,000 nearest of 60,000 domains").waitFor();
  await press(page, "Unfold");
  await page.locator(".node").first().press("End");
  await page.keyboard.press("ArrowUp");
  assert.equal(await selection(page), "d49998.test");
  assert.ok((await page.locator(".node").count()) < 2000);
});

await browser.close();
