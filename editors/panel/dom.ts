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

let lastId = 0;

/** An id for ARIA references. */
export function uniqueId(): string {
  return `heaplight-${++lastId}`;
}
