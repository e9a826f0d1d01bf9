// A report: a section for each match, and one of its own replays open at a time.

import { followAddress, pushAddress, readAddress } from "./address.js";
import { embedded, html } from "./dom.js";
import { matchSection, tuningSection } from "./section.js";
import { viewer } from "./viewer.js";

/** @import { Address } from "./address.js" */

/**
 * @param {import("./data.js").Report} report
 * @param {HTMLElement} parent
 */
export function showReport({ date, sections }, parent) {
  parent.append(html("h1", { class: "brand" }, "Turncoat report", date && html("span", {}, date)));
  for (const { tuning, match } of sections) parent.append((tuning && tuningSection(tuning)) ?? (match && matchSection(match)) ?? "");
  /** @type {{ replay: number, view: ReturnType<typeof viewer> } | undefined} */
  let open;

  function close() {
    open?.view.pause();
    open?.view.element.remove();
    open = undefined;
    for (const link of parent.querySelectorAll("a[aria-current]")) link.removeAttribute("aria-current");
  }

  /** @param {Address} place */
  function visit(place) {
    const { replay = -1 } = place;
    const links = parent.querySelectorAll(`a[href^="#replay=${replay}&"]`);
    if (open?.replay !== replay) close();
    if (links.length === 0) return;
    if (!open) {
      open = { replay, view: viewer(embedded(replay + 1), replay) };
      // Only with the focus inside, so that elsewhere the same keys scroll the report.
      open.view.element.addEventListener("keydown", open.view.press);
      const button = html("button", { class: "close" }, "Close");
      button.addEventListener("click", () => {
        pushAddress("#");
        close();
      });
      open.view.element.querySelector(".masthead")?.append(button);
      for (const link of links) link.setAttribute("aria-current", "true");
      links[0].closest(".match")?.querySelector(".slot")?.append(open.view.element);
    }
    open.view.visit(place);
    open.view.element.focus({ preventScroll: true });
    open.view.element.scrollIntoView({ block: "start" });
  }

  parent.addEventListener("click", (event) => {
    const hash = event.target instanceof Element && event.target.closest("a[href^='#']")?.getAttribute("href");
    if (!hash || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    pushAddress(hash);
    visit(readAddress());
  });
  visit(readAddress());
  followAddress(visit);
}
