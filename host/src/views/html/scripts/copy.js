// A button that copies text.

import { fill, html } from "./dom.js";

/**
 * @param {string} label
 * @param {() => string} text
 * @param {string} [style]
 */
export function copyButton(label, text, style = "") {
  const [button, said] = [html("button", {}, label), html("span", { role: "status" })];
  button.addEventListener("click", async () => {
    const value = text();
    try {
      await navigator.clipboard.writeText(value);
      fill(said, ["copied"]);
    } catch {
      // A page that is served without TLS has no clipboard, but may copy what is selected.
      const field = html("textarea", { readonly: "", "aria-label": label }, value);
      fill(said, [field]);
      field.select();
      if (document.execCommand("copy")) fill(said, ["copied"]);
    }
  });
  return { element: html("span", { class: `copy ${style}` }, button, said), reset: () => said.firstChild && fill(said, []) };
}
