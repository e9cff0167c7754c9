// The zoomable canvas: a lane for each processor, then the charts. Each pixel column sums up what falls into it.

const timeline = (() => {
  const GUTTER = 132, AXIS = 22, CHART = 48, SPACE = 6, MIN_SPAN = 200;
  const LANE = lanes.length > 16 ? 14 : 28;
  const canvas = byId("timeline"), tooltip = byId("tooltip"), context = canvas.getContext("2d");
  const total = Math.max(report.summary.duration, MIN_SPAN);
  const view = { start: 0, span: total, followed: null, marked: null };
  let width = 0;

  // A level holds between its points; the others are single observations.
  const charts = [
    { title: "Queued", curve: report.runnable, colour: "#5a6fd6", level: true, format: count, what: "goroutines in run queues" },
    { title: "Off processor", curve: report.offProcessor, colour: "#8791a1", level: true, format: count, what: "goroutines on a thread without a processor" },
    { title: "Latency", curve: report.delays, colour: "#d9822b", level: false, format: duration, what: "from runnable to running" },
  ].map((chart) => ({ ...chart, points: column(Float64Array, chart.curve.points) }));
  const TIME = 0, PEAK = 1, LAST = 2, POINT = 3;

  const laneTop = (index) => AXIS + index * (LANE + SPACE);
  const chartTop = (index) => laneTop(lanes.length) + SPACE + index * (CHART + SPACE);
  const height = chartTop(charts.length);
  const toX = (time) => ((time - view.start) / view.span) * width;
  const toTime = (x) => view.start + (x / width) * view.span;
  const pixelAt = (time) => Math.max(0, Math.min(width - 1, Math.floor(toX(time))));

  /** The index of the first record whose field is at least the value. */
  function firstAtLeast(array, stride, field, value) {
    let low = 0, high = array.length / stride;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (array[middle * stride + field] < value) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  function fill(colour, alpha, x, y, boxWidth, boxHeight) {
    context.fillStyle = colour;
    context.globalAlpha = alpha;
    context.fillRect(x, y, boxWidth, boxHeight);
    context.globalAlpha = 1;
  }

  function write(text, x, y, colour, alpha = 1, align = "left") {
    Object.assign(context, { fillStyle: colour, globalAlpha: alpha, textAlign: align });
    context.fillText(text, x, y);
    context.globalAlpha = 1;
  }

  function drawAxis(ink) {
    const rough = (view.span / width) * 110, power = 10 ** Math.floor(Math.log10(rough));
    const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
    for (let tick = Math.ceil(view.start / step); toX(tick * step) < width; tick++) {
      const x = Math.round(toX(tick * step));
      fill(ink, 0.08, x, 2, 1, height);
      if (x < width - 50) write(tick ? instant(tick * step, step) : "0", x + 4, 9, ink, 0.7);
    }
  }

  const entryOf = (lane, index) => ({
    times: lane.times.subarray(index * TIMES, (index + 1) * TIMES),
    texts: [...lane.labels.subarray(index * LABELS, (index + 1) * LABELS)].map((text) => report.texts[text]),
  });
  const alphaOf = (goroutine) => (view.followed === null || view.followed === goroutine ? 1 : 0.2);

  function drawRun(lane, index, top) {
    const { times, texts } = entryOf(lane, index);
    const left = Math.max(0, toX(times[START])), length = Math.min(width, toX(times[END])) - left - 0.5;
    const tall = (LANE * times[BUSY]) / (times[END] - times[START]);
    fill(colourOf(texts[ORIGIN]), alphaOf(times[GOROUTINE]), left, top + LANE - tall, length, tall);
    const label = times[RUNS] > 1 ? `${count(times[RUNS])} runs` : goroutineName(times[GOROUTINE], texts[NAME]);
    const fitting = length > 24 && [label, label.split(" ")[0]].find((text) => context.measureText(text).width < length - 6);
    if (fitting && tall > LANE * 0.7) write(fitting, left + 4, top + LANE / 2, "#fff");
  }

  /** Runs too narrow to see become bars, as tall as the processor was busy and coloured by the longest. */
  function drawLane(lane, top, ink) {
    const { times, labels } = lane, perPixel = view.span / width;
    const busy = new Float64Array(width), weight = new Float64Array(width);
    lane.shown = new Int32Array(width).fill(-1);
    let inView = 0;
    fill(ink, 0.04, 0, top, width, LANE);
    for (let i = firstAtLeast(times, TIMES, END, view.start); i < times.length / TIMES; i++) {
      const start = times[i * TIMES + START], end = times[i * TIMES + END];
      if (start > view.start + view.span) break;
      const wide = end - start >= 3 * perPixel, density = times[i * TIMES + BUSY] / (end - start || 1);
      const followed = times[i * TIMES + GOROUTINE] === view.followed;
      if (wide) drawRun(lane, i, top);
      for (let x = pixelAt(start), last = pixelAt(end); x <= last; x++) {
        const share = density * Math.max(0, Math.min(end, toTime(x + 1)) - Math.max(start, toTime(x)));
        inView += share;
        if (!wide) busy[x] += share;
        const claim = followed ? Infinity : share;
        if (claim >= weight[x]) [weight[x], lane.shown[x]] = [claim, i];
      }
    }
    for (let x = 0; x < width; x++) {
      if (!busy[x]) continue;
      const i = lane.shown[x], tall = Math.max(3, Math.min(1, busy[x] / perPixel) * LANE);
      const colour = colourOf(report.texts[labels[i * LABELS + ORIGIN]]);
      fill(colour, alphaOf(times[i * TIMES + GOROUTINE]), x, top + LANE - tall, 1, tall);
    }
    write(`P${lane.processor}`, -GUTTER, top + LANE / 2, ink);
    write(`${Math.round((100 * inView) / view.span)}% busy`, -10, top + LANE / 2, ink, 0.65, "right");
  }

  function drawChart(chart, top, ink) {
    const { points, level, curve: { step } } = chart, peaks = (chart.peaks = new Float64Array(width));
    const raise = (from, to, value) => {
      if (to < view.start) return;
      for (let x = pixelAt(from), last = pixelAt(to); x <= last; x++) peaks[x] = Math.max(peaks[x], value);
    };
    for (let i = Math.max(0, firstAtLeast(points, POINT, TIME, view.start) - 1) * POINT; i < points.length; i += POINT) {
      const time = points[i + TIME];
      if (time > view.start + view.span) break;
      raise(time, time + step, points[i + PEAK]);
      if (level) raise(time, points[i + POINT + TIME] ?? total, points[i + LAST]);
    }
    const highest = Math.max(...peaks);
    fill(ink, 0.04, 0, top, width, CHART);
    peaks.forEach((peak, x) => {
      const tall = Math.max(1, (peak / highest) * (CHART - 2));
      if (peak) fill(chart.colour, 0.85, x, top + CHART - tall, 1, tall);
    });
    write(chart.title, -GUTTER, top + CHART / 2 - 8, ink);
    write(`peak ${chart.format(highest)}`, -GUTTER, top + CHART / 2 + 8, ink, 0.65);
  }

  function shade({ start, length }, colour, label, ink) {
    const left = Math.max(0, toX(start)), right = Math.min(width, toX(start + length));
    if (right < left) return;
    fill(colour, 0.2, left, AXIS - 4, Math.max(1, right - left), height);
    if (right - left > 90) write(label, left + 4, chartTop(0) + 10, ink, 0.7);
  }

  function draw() {
    const ratio = devicePixelRatio, ink = getComputedStyle(canvas).color;
    canvas.style.height = `${height}px`;
    width = Math.max(1, canvas.clientWidth - GUTTER);
    Object.assign(canvas, { width: canvas.clientWidth * ratio, height: height * ratio });
    context.setTransform(ratio, 0, 0, ratio, GUTTER * ratio, 0);
    Object.assign(context, { font: "12px system-ui, sans-serif", textBaseline: "middle" });
    drawAxis(ink);
    if (view.marked) shade(view.marked, "#f2c200", "", ink);
    lanes.forEach((lane, index) => drawLane(lane, laneTop(index), ink));
    charts.forEach((chart, index) => drawChart(chart, chartTop(index), ink));
    for (const gap of report.gaps) shade(gap, "#c9503f", "not recorded", ink);
    byId("range").textContent = `${duration(view.span)} shown`;
  }

  let drawPending = false;
  function show(start, span) {
    view.span = Math.max(MIN_SPAN, Math.min(total, span));
    view.start = Math.max(0, Math.min(total - view.span, start));
    if (drawPending) return;
    drawPending = true;
    requestAnimationFrame(() => {
      drawPending = false;
      draw();
    });
  }

  function zoom(factor, x = width / 2) {
    const span = Math.max(MIN_SPAN, view.span * factor);
    show(toTime(x) - (x / width) * span, span);
  }

  const pointerX = (event) => Math.floor(event.offsetX - GUTTER);

  function runAt(event) {
    const lane = lanes[Math.floor((event.offsetY - AXIS) / (LANE + SPACE))];
    const index = lane?.shown[pointerX(event)] ?? -1;
    return index < 0 ? null : entryOf(lane, index);
  }

  function describe(event) {
    const run = runAt(event);
    if (run) {
      const { times, texts } = run, name = goroutineName(times[GOROUTINE], texts[NAME]);
      const what = times[RUNS] > 1 ? `${count(times[RUNS])} short runs; the longest: ${name}` : name;
      const when = instant(times[START], view.span / width);
      return `${what}\n${texts[ORIGIN] || "unknown origin"}\nran ${duration(times[BUSY])} from ${when}, then: ${texts[ENDING]}`;
    }
    const chart = charts[Math.floor((event.offsetY - chartTop(0)) / (CHART + SPACE))];
    const peak = chart?.peaks[pointerX(event)];
    return peak ? `${chart.format(peak)} ${chart.what}` : "";
  }

  let drag = null;
  canvas.onpointerdown = (event) => {
    drag = { x: event.clientX, start: view.start, moved: false };
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    if (drag && (drag.moved ||= Math.abs(event.clientX - drag.x) > 3)) {
      show(drag.start - ((event.clientX - drag.x) / width) * view.span, view.span);
    }
    tooltip.textContent = drag?.moved ? "" : describe(event);
    tooltip.hidden = !tooltip.textContent;
    tooltip.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - tooltip.offsetWidth - 24))}px`;
    tooltip.style.top = `${event.clientY + 16}px`;
  };
  canvas.onpointerup = (event) => {
    if (drag && !drag.moved) {
      Object.assign(view, { followed: runAt(event)?.times[GOROUTINE] ?? null, marked: null });
      zoom(1);
    }
    drag = null;
  };
  canvas.onpointercancel = () => (drag = null);
  canvas.onpointerleave = () => (tooltip.hidden = true);
  canvas.ondblclick = (event) => {
    view.followed = null;
    zoom(0.25, pointerX(event));
  };
  canvas.onwheel = (event) => {
    if (event.ctrlKey || event.metaKey) zoom(Math.exp(Math.max(-50, Math.min(50, event.deltaY)) / 100), pointerX(event));
    else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) show(toTime(event.deltaX), view.span);
    else return; // the page scrolls
    event.preventDefault();
  };
  const keys = {
    w: () => zoom(0.5),
    s: () => zoom(2),
    a: () => show(view.start - view.span / 4, view.span),
    d: () => show(view.start + view.span / 4, view.span),
  };
  onkeydown = (event) => {
    if (!event.ctrlKey && !event.metaKey && !event.altKey) keys[event.key]?.();
  };
  byId("zoom-in").onclick = keys.w;
  byId("zoom-out").onclick = keys.s;
  byId("zoom-all").onclick = () => {
    Object.assign(view, { followed: null, marked: null });
    show(0, total);
  };
  new ResizeObserver(() => zoom(1)).observe(byId("timeline-section"));
  matchMedia("(prefers-color-scheme: dark)").onchange = draw;

  byId("legend").append(...[...colours.keys()].map((origin) => element("li", { title: origin }, swatch(origin), shortOrigin(origin))));
  draw();

  return {
    /** Zooms to a stretch of time and marks it. */
    reveal(span) {
      Object.assign(view, { followed: null, marked: span });
      show(span.start - span.length / 2, span.length * 2);
      byId("timeline-section").scrollIntoView({ block: "nearest" });
    },
  };
})();
