// Drives the image search. images_test.cpp makes the crawl.

import assert from "node:assert/strict";
import { browser, checkLooks, desktop, phone, scenario } from "./scenario.js";

// Chromium does not know the test's own certificate authority.
const trusting = { ...desktop, ignoreHTTPSErrors: true };

const tile = (page, index) => page.locator(".grid button").nth(index);
const comesToShow = (page, text) => page.getByRole("dialog").getByText(text, { exact: true }).waitFor();
const hasFocus = (locator) => locator.evaluate((element) => element === document.activeElement);

async function stepThrough(page) {
  await page.goto("/?q=heron&type=images");
  await tile(page, 45).click();
  await comesToShow(page, "320 × 200");
  assert.match(await page.locator(".stage img").getAttribute("src"), /^https:\/\/pictures\.test:/);
  const visit = page.getByRole("link", { name: "Visit page" });
  await page.keyboard.press("Tab");
  const captions = new Set();
  for (let number = 47; number <= 51; ++number) {
    await page.keyboard.press("ArrowRight");
    await comesToShow(page, `${number} of 150`);
    captions.add(await page.locator(".preview h2").textContent());
  }
  assert.equal(captions.size, 5);
  assert.ok(await hasFocus(visit));
  await checkLooks(page, "preview");

  await page.goto("/?q=heron&type=images&page=4");
  await tile(page, 0).click();
  await page.keyboard.press("ArrowLeft");
  await comesToShow(page, "144 of 150");
  for (let i = 0; i < 8; ++i) await page.keyboard.press("ArrowRight");
  await comesToShow(page, "150 of 150");
}
await scenario("the keys step through every page of results, wherever the focus is", stepThrough, trusting);

async function goBack(page) {
  await page.goto("/?q=heron&type=images");
  await tile(page, 47).click();
  const top = await page.evaluate(() => scrollY);
  assert.ok(top > 0);
  await page.keyboard.press("ArrowRight");
  for (const [link, address] of [
    ["Details", /\/page\?/],
    ["Visit page", /^https:/],
  ]) {
    await comesToShow(page, "49 of 150");
    await page.getByRole("dialog").getByRole("link", { name: link }).click();
    await page.waitForURL(address);
    await page.getByRole("dialog").waitFor({ state: "detached" });
    await page.goBack();
  }
  await comesToShow(page, "49 of 150");
  await page.goBack();
  await page.getByRole("dialog").waitFor({ state: "hidden" });
  assert.equal(await page.evaluate(() => scrollY), top);
  assert.ok(await hasFocus(tile(page, 47)));
}
await scenario("Back returns to the preview, and from there to its tile", goBack, trusting);

for (const device of [desktop, phone]) {
  const story = async (page) => {
    await page.goto("/?q=stork&type=images");
    await page.getByText("The image didn’t load").nth(2).waitFor();
    assert.equal(await page.locator(".grid").getByRole("link", { name: "/Аисты" }).count(), 3);
    await checkLooks(page, "offline");
    await page.getByRole("button", { name: "لقلق أبيض" }).click();
    await comesToShow(page, "The image didn’t load");
    assert.equal(await page.locator(".preview h2:dir(rtl)").count(), 1);
    await checkLooks(page, "offline-preview");
    await page.getByRole("dialog").getByRole("link", { name: "Details" }).click();
    await page.getByRole("heading", { name: "Offline" }).waitFor();
  };
  await scenario(
    `an offline site's images keep caption and page at ${device.viewport.width} px`,
    story,
    device,
  );
}

await browser.close();
