// The button that copies a link to what is shown.

import { fill, html } from "./dom.js";

/** @param {() => string} address */
export function shareButton(address) {
  const [button, said] = [html("button", {}, "Copy link"), html("span", { role: "status" })];
  button.addEventListener("click", async () => {
    const url = new URL(address(), location.href).href;
    try {
      await navigator.clipboard.writeText(url);
      fill(said, ["copied"]);
    } catch {
      // A page that is served without TLS has no clipboard, but may copy what is selected.
      const field = html("input", { readonly: "", value: url, "aria-label": "The link" });
      fill(said, [field]);
      field.select();
      if (document.execCommand("copy")) fill(said, ["copied"]);
    }
  });
  return { element: html("span", { class: "share" }, button, said), reset: () => fill(said, []) };
}
