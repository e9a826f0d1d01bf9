// Reads the page's data and shows it.

import { followAddress, readAddress } from "./address.js";
import { html } from "./dom.js";
import { showReport } from "./report.js";
import { gameTitle, viewer } from "./viewer.js";

/** @type {import("./data.js").Page} */
const page = JSON.parse(document.getElementById("data")?.textContent ?? "");
const main = document.body.appendChild(html("main"));

if ("game" in page) {
  const { element, transport, press } = viewer(page.game);
  document.title = `${gameTitle(page.game)} · Turncoat replay`;
  transport.seek(readAddress().turn ?? 0);
  main.append(element);
  addEventListener("keydown", press);
  followAddress(({ turn = 0 }) => transport.seek(turn));
} else {
  document.title = "Turncoat report";
  showReport(page.report, main);
}
