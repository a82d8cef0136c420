// What the language server says of the name under the pointer.
//
// The client's own tooltip asks about the nearest gap between letters, and so would miss a class
// called C or V half of the time. It also sets Markdown as HTML, where this only makes text.

import { LSPPlugin } from "@codemirror/lsp-client";
import { hoverTooltip } from "@codemirror/view";

type Hover = { contents: { value: string } } | null;

export const hovers = hoverTooltip(async (view, position, side) => {
  const plugin = LSPPlugin.get(view);
  if (!plugin) return null;
  plugin.client.sync();
  const at = Math.max(0, side < 0 ? position - 1 : position);
  const asked = { textDocument: { uri: plugin.uri }, position: plugin.toPosition(at) };
  const hover = await plugin.client
    .request<object, Hover>("textDocument/hover", asked)
    .catch(() => null);
  if (!hover) return null;
  const dom = document.createElement("div");
  dom.className = "hover";
  dom.append(...hover.contents.value.split("\n\n").map(paragraph));
  return { pos: at, end: at + 1, above: true, create: () => ({ dom }) };
});

/** The server writes only rules, and paragraphs with code between runs of backticks. */
function paragraph(markdown: string): HTMLElement {
  if (markdown === "---") return document.createElement("hr");
  const element = document.createElement("p");
  for (const [n, part] of markdown.split(/(`+)(.+?)\1/).entries()) {
    if (n % 3 === 0) element.append(part);
    if (n % 3 === 2) element.appendChild(document.createElement("code")).append(part.trim());
  }
  return element;
}
