// Everything but the timeline: the summary, the histogram and the tables.

function figures(id, pairs) {
  byId(id).append(...pairs.map(([name, value]) => element("div", {}, element("dt", {}, name), element("dd", {}, value))));
}

function showSummary() {
  const { summary, latency } = report;
  document.title = `${report.title} · runnext trace`;
  byId("title").textContent = report.title;
  byId("recorded").textContent = `${count(summary.events)} events, recorded ${new Date(summary.epochSecond * 1000).toUTCString()}`;
  byId("warnings").append(...report.warnings.map((warning) => element("p", { role: "alert" }, warning)));
  const busy = lanes.reduce((sum, lane) => sum + lane.busy, 0);
  figures("summary", [
    ["Duration", duration(summary.duration)],
    ["Processors", count(summary.processors)],
    ["Busy, on average", (busy / (summary.duration || 1)).toFixed(2)],
    ["Goroutines", count(summary.goroutines)],
    ["Runs", count(latency.count)],
    ["Preemptions", count(summary.preemptions)],
    ["Hand-offs", count(summary.handOffs)],
  ]);
  figures("percentiles", [["Median", latency.median], ["p99", latency.p99], ["p99.9", latency.p999], ["Longest", latency.longest]]
    .map(([name, nanos]) => [name, duration(nanos)]));
}

/** Heights are logarithmic, since the few slow starts matter most. */
function showHistogram() {
  const { buckets } = report.latency, highest = Math.max(...buckets);
  const first = buckets.findIndex(Boolean), last = buckets.findLastIndex(Boolean);
  const labelEvery = Math.ceil((last - first + 1) / 6);
  for (let digits = first; highest && digits <= last; digits++) {
    const from = duration(digits > 8 ? 2 ** (digits - 1) : 0), bar = element("i");
    bar.style.height = `${(100 * Math.log1p(buckets[digits])) / Math.log1p(highest)}%`;
    const labelled = (digits - first) % labelEvery === 0 && (digits < last - 1 || labelEvery === 1);
    const title = `${from} to ${duration(2 ** digits)}: ${count(buckets[digits])} runs`;
    byId("histogram").append(element("div", { title }, bar, labelled ? element("span", {}, from) : ""));
  }
}

const link = (text, onclick) => element("button", { className: "link", onclick }, text);
const spanLink = (span) => link(duration(span.length), () => timeline.reveal(span));

function goroutine({ id, name, origin }) {
  const where = element("span", { className: "origin", title: origin }, shortOrigin(origin));
  return element("span", {}, swatch(origin), element("span", { className: "name" }, goroutineName(id, name)), where);
}

function stackBlock({ weight, frames }, describe) {
  const lines = frames.map((frame, index) => {
    const className = /^(java|jdk|sun)\.|^io\.runnext\.(internal|[A-Z])/.test(frame) ? "library" : "";
    return element("div", { className }, index === frames.length - 1 ? `started by ${frame}` : frame);
  });
  return element("div", {}, element("p", { className: "note" }, describe(weight)), element("pre", {}, ...lines));
}

/** A column is a heading, a class and what a row shows there. Rows with stacks unfold. */
function table(id, rows, columns, describeWeight) {
  const FIRST_ROWS = 6, body = element("tbody");
  const wide = (className, ...children) => element("tr", { className }, element("td", { colSpan: columns.length }, ...children));
  const stacksLink = (row) => {
    if (!row.stacks.length) return "";
    const stacks = wide("stacks", ...row.stacks.map((stack) => stackBlock(stack, describeWeight)));
    const toggle = link("show", () => {
      if (stacks.isConnected) stacks.remove();
      else toggle.closest("tr").after(stacks);
      toggle.textContent = stacks.isConnected ? "hide" : "show";
    });
    return toggle;
  };
  if (describeWeight) columns.push(["Stacks", "number unfold", stacksLink]);
  const line = (row) => element("tr", {}, ...columns.map(([, className, cell]) => element("td", { className }, cell(row))));
  const rest = rows.slice(FIRST_ROWS);
  const more = wide("more", link(`${rest.length} more`, () => more.replaceWith(...rest.map(line))));
  body.append(...rows.slice(0, FIRST_ROWS).map(line));
  if (rest.length) body.append(more);
  if (!rows.length) body.append(wide("note", "None in this trace."));
  const headings = columns.map(([heading, className]) => element("th", { className }, heading));
  byId(id).append(element("thead", {}, element("tr", {}, ...headings)), body);
}

const unlessZero = (value, format) => (value ? format(value) : "–");

showSummary();
showHistogram();
table("delayed", report.delayed, [
  ["Goroutine", "", (row) => goroutine(row.who)],
  ["After", "word", (row) => row.after],
  ["Queued for", "number", (row) => spanLink(row.span)],
]);
table("hogs", report.hogs, [
  ["Goroutine", "", (row) => goroutine(row.who)],
  ["Longest run", "number", (row) => spanLink(row.longest)],
  ["On processor", "number", (row) => unlessZero(row.running, duration)],
  ["Off processor", "number", (row) => unlessZero(row.offProcessor, duration)],
  ["Preempted", "number", (row) => unlessZero(row.preemptions, count)],
], (samples) => `Samples: ${count(samples)}`);
table("waits", report.waits, [
  ["Reason", "word", (row) => row.reason],
  ["Longest waiter", "", (row) => goroutine(row.longestWaiter)],
  ["Total", "number", (row) => duration(row.total)],
  ["Waits", "number", (row) => count(row.count)],
  ["Longest", "number", (row) => spanLink(row.longest)],
  ["Still waiting", "number", (row) => unlessZero(row.unfinished, count)],
], (nanos) => `${duration(nanos)} of waiting were seen here`);
