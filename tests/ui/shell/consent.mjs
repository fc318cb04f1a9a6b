// Stands in for a user's browser: signs in and consents on a practice server's pages, in headless Chromium.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';

const executablePath = process.env.PATH.split(delimiter)
  .map((folder) => join(folder, 'chromium'))
  .find((file) => existsSync(file));
const browser = await chromium.launch({ executablePath, args: ['--disable-background-networking'] });
try {
  const page = await browser.newPage();
  page.setDefaultTimeout(60_000);
  await page.goto(process.argv.at(-1));
  await page.click('#sign-in');
  await page.waitForSelector('#approve');
  if (await page.locator('#allowWrites').count()) await page.check('#allowWrites');
  await page.click('#approve');
  await page.waitForURL((url) => url.searchParams.has('code'));
} finally {
  await browser.close();
}
