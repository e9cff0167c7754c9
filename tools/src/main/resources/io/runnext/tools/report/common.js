// The report, and what both the timeline and the tables need. Users' text only ever becomes text nodes.

const report = JSON.parse(document.getElementById("report").textContent);
const byId = (id) => document.getElementById(id);

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** Unpacks a column of the report into a typed array. */
function column(Type, base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Type(bytes.buffer);
}

const UNITS = [[1e9, "s"], [1e6, "ms"], [1e3, "µs"], [1, "ns"]];
const unitFor = (nanos) => UNITS.find(([size]) => nanos >= size) ?? UNITS.at(-1);
const count = (number) => number.toLocaleString("en-US");

function duration(nanos) {
  const [size, unit] = unitFor(nanos);
  const value = nanos / size;
  return `${count(value >= 100 ? Math.round(value) : Number(value.toPrecision(3)))} ${unit}`;
}

/** A point in time, with the digits that tell it from one a step away. */
function instant(nanos, step) {
  const [size, unit] = unitFor(Math.max(nanos, step));
  return `${(nanos / size).toFixed(Math.max(0, Math.ceil(Math.log10(size / step) - 1e-9)))} ${unit}`;
}

const goroutineName = (id, name) => (name ? `G${id} ${name}` : `G${id}`);

/** Drops the package. */
const shortOrigin = (origin) => origin.replace(/^(?:[a-z_][\w]*\.)+(?=[A-Z])/, "") || "unknown origin";

const lanes = report.lanes.map((lane) => ({
  ...lane,
  times: column(Float64Array, lane.times),
  labels: column(Int32Array, lane.labels),
}));
// The layout of a lane's entries.
const START = 0, END = 1, BUSY = 2, RUNS = 3, GOROUTINE = 4, TIMES = 5;
const ORIGIN = 0, NAME = 1, ENDING = 2, LABELS = 3;

// The origins that ran longest get a colour each, and the rest share grey.
const PALETTE = ["#3b78d8", "#1f9d78", "#c9503f", "#8a5fcf", "#b58900", "#1799b3", "#cc5a9c", "#6d9a2b", "#a0673c"];
const GREY = "#8791a1";
const colours = (() => {
  const busy = new Float64Array(report.texts.length);
  for (const { times, labels } of lanes) {
    for (let i = 0; i < times.length / TIMES; i++) busy[labels[i * LABELS + ORIGIN]] += times[i * TIMES + BUSY];
  }
  const busiest = [...busy.keys()].filter((text) => busy[text] > 0).sort((a, b) => busy[b] - busy[a]);
  return new Map(busiest.slice(0, PALETTE.length).map((text, rank) => [report.texts[text], PALETTE[rank]]));
})();
const colourOf = (origin) => colours.get(origin) ?? GREY;

function swatch(origin) {
  const node = element("span", { className: "swatch" });
  node.style.background = colourOf(origin);
  return node;
}
