// Waits for the dashboard to name WEFT_LIMIT, with WEFT_EXPLANATION. dashboard_test.cpp holds the crawl up.

import { browser, scenario } from "./scenario.js";

const { WEFT_LIMIT, WEFT_EXPLANATION } = process.env;

await scenario(`the dashboard names ${WEFT_LIMIT} as the limit`, async (page) => {
  await page.goto("/dashboard");
  await page
    .locator(".heading p", { hasText: WEFT_EXPLANATION })
    .getByText(`Limited by ${WEFT_LIMIT}`)
    .waitFor();
});

await browser.close();
