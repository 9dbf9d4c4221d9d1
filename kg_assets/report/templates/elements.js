// The page's data, and the making of elements. Names only ever enter the page as text nodes.

const binary = atob(document.getElementById("data").textContent);
const packed = new Uint8Array(binary.length);
// Uint8Array.from is many times slower on megabytes.
for (let place = 0; place < binary.length; place++) packed[place] = binary.charCodeAt(place);
const data = await new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
const { nodes, pairs } = data;
const wording = new Map(data.wording);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const rowOf = (table, index) => Object.fromEntries(Object.keys(table).map((name) => [name, table[name][index]]));
const indicesOf = (column, value) => [...column.keys()].filter((index) => column[index] === value);
const rowsWhere = (table, column, value) => indicesOf(table[column], value).map((index) => rowOf(table, index));

const whole = (number) => Math.round(number).toLocaleString("en");
const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
const times = (ratio) => (ratio === null ? "n/a" : `${ratio >= 10 ? whole(ratio) : ratio.toFixed(1)}×`);
const linkOf = (node) => ({ href: nodes.link[node], target: "_blank", rel: "noopener noreferrer" });
const linked = (node, text) => (nodes.link[node] ? html("a", linkOf(node), text) : text);
