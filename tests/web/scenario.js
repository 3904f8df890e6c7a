// What the browser tests share: a headless Chromium, and windows on the page that is served at WEFT_URL.

import assert from "node:assert/strict";
import { test } from "node:test";
import { launchChromium } from "../support/chromium.js";

const { WEFT_URL, WEFT_SCREENSHOTS } = process.env;
export const desktop = { viewport: { width: 1280, height: 800 } };
export const phone = { viewport: { width: 320, height: 740 }, isMobile: true, hasTouch: true };

/** The one name that leads anywhere. It stands for a public host, but is on loopback like the rest. */
const publicHost = "pictures.test";

export const browser = await launchChromium([publicHost]);

/** Runs `story` in a new window, and fails on a script error, a breach of policy or an outside request. */
export function scenario(name, story, device = desktop) {
  return test(name, async () => {
    const page = await browser.newPage({ ...device, baseURL: WEFT_URL });
    page.setDefaultTimeout(60_000);
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on(
      "console",
      (message) => /Content Security Policy|Trusted/.test(message.text()) && faults.push(message.text()),
    );
    page.on(
      "request",
      (request) => !["127.0.0.1", publicHost].includes(new URL(request.url()).hostname) && faults.push(request.url()),
    );
    await story(page);
    await page.close();
    assert.deepEqual(faults, []);
  });
}

/** Checks that the view fits the window's width, light and dark. Saves its picture if WEFT_SCREENSHOTS is set. */
export async function checkLooks(page, name) {
  const { width } = page.viewportSize();
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width, name);
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    const background = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    assert.equal(background.match(/\d+/)[0] < 128, colorScheme === "dark");
    const path = `${WEFT_SCREENSHOTS}/${name}-${width}-${colorScheme}.png`;
    if (WEFT_SCREENSHOTS) await page.screenshot({ path, fullPage: true });
  }
}

/** Checks the looks of some views on each device. Each has a name, a path and a selector to wait for. */
export async function checkViews(views) {
  async function story(page) {
    for (const [name, [path, landmark]] of Object.entries(views)) {
      await page.goto(path);
      await page.waitForSelector(landmark);
      await checkLooks(page, name);
    }
  }
  await scenario("the views fit a desktop, light and dark", story, desktop);
  await scenario("the views fit a phone, light and dark", story, phone);
}
