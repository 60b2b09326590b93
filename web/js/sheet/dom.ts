// Makes elements. Whatever a cell holds goes in as text, never as markup.

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  attributes: Record<string, string | number> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), { className });
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/** Makes one of the page's line icons from a path on a grid of 16. */
export function icon(path: string): SVGElement {
  const [svg, line] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  Object.entries({ class: "icon", viewBox: "0 0 16 16", "aria-hidden": "true" }).forEach(([name, value]) => svg.setAttribute(name, value));
  line.setAttribute("d", path);
  svg.append(line);
  return svg;
}
