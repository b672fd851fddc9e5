"use strict";
// Everything from the input reaches the page as a text node, through `make` or `draw`.

const ROWS_AT_ONCE = 200;
const LONGEST_NAME = 24;
const MARKS = { Passed: "+", Missed: "\u2212" };
// How much a loop has of each outcome, by which the table is filtered and sorted.
const OUTCOMES = {
  vectorized: (loop) => Number(loop.vectors === "Used"),
  scalar: (loop) => Number(loop.vectors === "Refused"),
  checks: (loop) => loop.checks,
  calls: (loop) => loop.calls,
};

const byId = (id) => document.getElementById(id);
const data = (id) => JSON.parse(byId(id).textContent);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const make = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const draw = (tag, attributes, ...children) =>
  fill(document.createElementNS(byId("head").namespaceURI, tag), attributes, children);

const index = data("index");
const loops = index.functions.flatMap((owner) => owner.loops.map((loop) => ({ ...loop, owner })));
loops.forEach((loop, number) => {
  loop.events = loop.events.map((place) => index.shared[place]);
  loop.source = index.shared[loop.source];
  const events = loop.events.map((event) => `${event.pass} ${event.text}`);
  loop.number = number;
  loop.words = [loop.owner.name, loop.owner.symbol, loop.place, loop.count, loop.summary, ...events].join("\n").toLowerCase();
});

// The table

let matching = [];
let chosen = null;

function filter() {
  const words = byId("words").value.toLowerCase().split(/\s+/);
  const [pass, kind] = [byId("pass").value, byId("kind").value];
  const fits = (event) => (!pass || event.pass === pass) && (!kind || event.kind === kind);
  matching = loops.filter(
    (loop) => words.every((word) => loop.words.includes(word)) && (!(pass || kind) || loop.events.some(fits)),
  );
  const [wanted, order] = ["outcome", "order"].map((id) => OUTCOMES[byId(id).value]);
  if (wanted) matching = matching.filter(wanted);
  if (order) matching.sort((a, b) => order(b) - order(a));
  byId("tally").textContent = `${matching.length} of ${loops.length} loops`;
  byId("rows").replaceChildren();
  addRows();
}

function addRows() {
  const rows = byId("rows");
  rows.append(...matching.slice(rows.children.length, rows.children.length + ROWS_AT_ONCE).map(row));
  byId("more").hidden = rows.children.length === matching.length;
}

function row(loop) {
  const { owner, number, place, brief } = loop;
  const name = make("div", { title: owner.name }, make("a", { href: `#${number}` }, owner.name));
  const where = make("div", { class: "faint", title: place }, "\u203a ".repeat(Math.min(loop.depth - 1, 8)), brief);
  const summary = make("p", { class: "summary" }, owner.skipped ? "optnone" : loop.summary);
  const element = make("tr", { id: `row-${number}` }, make("td", {}, name, where), make("td", {}, summary));
  element.classList.toggle("chosen", loop === chosen);
  element.onclick = () => {
    location.hash = number;
    choose(loop);
  };
  return element;
}

// One loop

function choose(loop) {
  if (loop === chosen) return;
  chosen = loop;
  document.querySelector(".chosen")?.classList.remove("chosen");
  byId(`row-${loop.number}`)?.classList.add("chosen");
  const events = loop.events.flatMap(({ kind, pass, text }) => [
    make("dt", { class: kind }, `${MARKS[kind]} ${pass}`),
    make("dd", {}, text),
  ]);
  const count = loop.owner.skipped ? "skipped, since the function is optnone" : loop.count;
  byId("detail").replaceChildren(
    make("h2", {}, loop.owner.name),
    make("p", {}, `Loop ${loop.place}: ${count}`),
    make("p", { class: "outcome" }, loop.summary),
    loop.obstacle ? make("p", { class: "Missed" }, `In the way: ${loop.obstacle}`) : "",
    loop.blamed ? make("pre", { class: "source" }, loop.blamed.join("\n")) : "",
    loop.advice ? make("p", { class: "Passed" }, `Try: ${loop.advice}`) : "",
    source(loop),
    make("details", {}, make("summary", {}, "What each pass said"), make("dl", { class: "events" }, ...events)),
    sides(loop),
  );
  byId("detail").scrollTop = 0;
}

function source({ source }) {
  if (!source) return "";
  const width = String(source.first + source.lines.length).length;
  const lines = source.lines.map((line, at) => `${String(source.first + at).padStart(width)} | ${line}`);
  return make("pre", { class: "source" }, lines.join("\n"));
}

function sides(loop) {
  if (!byId(`pictures-${loop.number}`)) {
    return make("p", { class: "faint" }, "The page has no room for this loop's IR. Name its function with -filter-print-funcs.");
  }
  const pictures = data(`pictures-${loop.number}`);
  if (!pictures) return "";
  const both = [pictures.before, pictures.after];
  const titles = ["Before", loop.fate ? `After (${loop.fate})` : "After"].map((title, side) => {
    const note = both[side].is_cut ? " (too large to show whole: these are the blocks nearest the header)" : "";
    return make("h3", {}, title, make("span", { class: "faint" }, note));
  });
  const blocks = both.map((picture) => picture.blocks.map(listed));
  const graphs = both.map((picture, side) => make("div", { class: "graph" }, graph(picture, blocks[side])));
  const listings = blocks.map((side) => make("div", { class: "listing" }, ...side));
  return make("div", { class: "sides" }, ...titles, ...graphs, ...listings);
}

function listed({ name, roles, text }) {
  const label = make("div", { class: "label" }, name, make("span", { class: "faint" }, roles.join(", ")));
  return make("div", { class: `block ${roles.join(" ")}` }, label, make("pre", {}, text));
}

function graph({ blocks, drawing: { boxes, curves } }, listing) {
  if (!blocks.length) return make("p", { class: "faint" }, "No instruction of the loop is here.");
  const corners = boxes.flatMap(([x, y, width, height]) => [[x, y], [x + width, y + height]]);
  const points = corners.concat(curves.flatMap((curve) => curve.points));
  const [[left, width], [top, height]] = [0, 1].map((axis) => {
    const all = points.map((point) => point[axis]);
    return [Math.min(...all) - 10, Math.max(...all) - Math.min(...all) + 20];
  });
  const nodes = blocks.map((block, place) => node(block, boxes[place], listing[place]));
  const svg = draw("svg", { viewBox: `${left} ${top} ${width} ${height}` }, ...curves.map(edge), ...nodes);
  // It shrinks to fit, but not so far that its names cannot be read.
  svg.style.width = `clamp(${0.7 * width}px, 100%, ${width}px)`;
  return svg;
}

function edge({ points, is_back, is_reversed }) {
  const d = `M${points[0]} C${points.slice(1, 4).join(" ")}${points.length > 4 ? " S" : ""}${points.slice(4).join(" ")}`;
  return draw("path", { d, class: is_back ? "edge back" : "edge", [is_reversed ? "marker-start" : "marker-end"]: "url(#head)" });
}

function node({ name, roles }, [x, y, width, height], listed) {
  const shown = name.length > LONGEST_NAME ? `${name.slice(0, 11)}\u2026${name.slice(-12)}` : name;
  const words = roles.filter((role) => role !== "outside").join(" ");
  const element = draw(
    "g",
    { class: `node ${roles.join(" ")}` },
    draw("title", {}, name),
    draw("rect", { x, y, width, height, rx: 4 }),
    draw("text", { x: x + width / 2, y: y + (words ? 14 : 20) }, shown),
    draw("text", { x: x + width / 2, y: y + 27, class: "roles" }, words),
  );
  element.onclick = () => listed.scrollIntoView({ block: "center" });
  return element;
}

// Start

function chooseByAddress() {
  const loop = loops[Number(location.hash.slice(1))] ?? loops[0];
  if (loop) choose(loop);
  else byId("detail").replaceChildren(make("p", {}, "There are no loops to show."));
}

document.title = byId("title").textContent = `Loops of ${index.title}`;
const passes = new Set(loops.flatMap((loop) => loop.events.map((event) => event.pass)));
byId("pass").append(...[...passes].map((pass) => make("option", {}, pass)));
for (const id of ["words", "outcome", "order", "pass", "kind"]) byId(id).oninput = filter;
byId("more").onclick = addRows;
new IntersectionObserver(([button]) => button.isIntersecting && addRows()).observe(byId("more"));
window.onhashchange = chooseByAddress;
filter();
chooseByAddress();
