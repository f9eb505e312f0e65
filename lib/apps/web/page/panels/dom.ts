// Making elements. Strings only ever become text nodes, so nothing from a file can be markup.

type Child = Node | string;
type Properties<Element> = Partial<Omit<Element, "innerHTML" | "outerHTML" | "style">>;

export const COLORS = [
  ...["#f5a524", "#4fa8ff", "#3ecf9a", "#ff6b7a", "#b68cff"],
  ...["#e3dc6b", "#57d4e8", "#ff9ad5", "#a3d16b", "#c9a384"],
];

export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Properties<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string | number> = {},
  ...children: Child[]
): SVGElementTagNameMap[Tag] {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** Spares the layout when nothing changes. */
export function setText(node: Node, text: string): void {
  if (node.textContent !== text) node.textContent = text;
}

export function button(label: string, onclick: () => void, title = ""): HTMLButtonElement {
  return h("button", { type: "button", onclick, title }, label);
}

export function select(
  label: string,
  choices: string[],
  choose: (index: number) => void,
): HTMLSelectElement {
  const element = h(
    "select",
    { ariaLabel: label },
    ...choices.map((text) => h("option", {}, text)),
  );
  element.onchange = (): void => {
    choose(element.selectedIndex);
  };
  return element;
}

export function card(title: string, unit: string, ...children: Child[]): HTMLElement {
  const heading = h("h3", {}, title, h("span", { className: "unit" }, unit));
  return h("section", { className: "card" }, heading, ...children);
}

export function tabs(pages: Record<string, HTMLElement>, ...extras: Child[]): HTMLElement {
  const show = (chosen: string): void => {
    for (const [name, page] of Object.entries(pages)) page.hidden = name !== chosen;
    for (const tab of buttons) tab.ariaSelected = String(tab.textContent === chosen);
  };
  const buttons = Object.keys(pages).map((name) =>
    Object.assign(button(name, show.bind(null, name)), { role: "tab" }),
  );
  show(Object.keys(pages)[0]);
  const bar = h("nav", { role: "tablist" }, ...buttons, h("span", { className: "gap" }), ...extras);
  return h("div", { className: "tabs" }, bar, ...Object.values(pages));
}

export function header(...children: Child[]): HTMLElement {
  return h("header", {}, h("b", { className: "brand" }, "drivegraph"), ...children);
}

/** Whether a key belongs to the field that has the focus, or to the browser. */
export function isTyping(event: KeyboardEvent): boolean {
  const fields = "textarea, select, dialog *, input:not([type=range], [type=checkbox])";
  const inField = event.target instanceof Element && event.target.matches(fields);
  return inField || event.ctrlKey || event.metaKey || event.altKey;
}

/** Calls `draw` before every repaint, with the seconds since the last. */
export function animate(draw: (elapsed: number) => void): void {
  let last = performance.now();
  const frame = (): void => {
    const now = performance.now();
    requestAnimationFrame(frame);
    draw((now - last) / 1000);
    last = now;
  };
  requestAnimationFrame(frame);
}
