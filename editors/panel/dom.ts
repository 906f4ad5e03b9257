// Builds elements. Strings only ever become text nodes, since names come from untrusted profiles.

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export function svgElement<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string | number> = {},
  ...children: (Node | string)[]
): SVGElementTagNameMap[Tag] {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

export function button(className: string, onClick: () => void, ...children: (Node | string)[]): HTMLButtonElement {
  const node = element("button", { type: "button", class: className }, ...children);
  node.addEventListener("click", onClick);
  return node;
}

/** Leaves equal text alone, so that a live update neither drops a text selection nor is announced again. */
export function setText(node: HTMLElement, text: string): void {
  if (node.textContent !== text) node.textContent = text;
}

/** Sets an attribute, or removes it if there is no value. */
export function setAttribute(node: Element, name: string, value: string | number | boolean | undefined): void {
  if (value === undefined) node.removeAttribute(name);
  else if (node.getAttribute(name) !== String(value)) node.setAttribute(name, String(value));
}

/** Changes a list in place: replacing its options would close it under the user's pointer. */
export function setOptions(select: HTMLSelectElement, options: { value: string; text: string }[], value: string): void {
  select.length = options.length;
  [...select.options].forEach((option, index) => {
    setAttribute(option, "value", options[index]?.value);
    setText(option, options[index]?.text ?? "");
  });
  if (select.value !== value) select.value = value;
}

/** Sets the length of the bar that the style sheet draws behind a figure. */
export function setShare(node: HTMLElement, percent: number): void {
  node.style.setProperty("--share", `${Math.min(Math.abs(percent), 100)}%`);
}

let lastId = 0;

/** An id for ARIA references. */
export function uniqueId(): string {
  return `heaplight-${++lastId}`;
}
