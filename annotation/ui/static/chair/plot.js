function svg(name, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

/** Two axes, each {title, from, to, ticks}. `draw` is given their scales, and gives the marks. */
function plot(description, across, up, draw, key) {
  const [width, height, left, below, margin] = [400, 320, 50, 44, 14];
  const x = (value) => left + ((value - across.from) / (across.to - across.from)) * (width - left - margin);
  const y = (value) => height - below - ((value - up.from) / (up.to - up.from)) * (height - below - margin);
  const line = (points, kind) => svg("polyline", { class: kind, points: points.map(([a, b]) => `${x(a)},${y(b)}`).join(" ") });
  const dot = ([a, b], kind, r, tip) => svg("circle", { class: kind, cx: x(a), cy: y(b), r }, tip && svg("title", {}, tip));
  const label = ([a, b], words, kind = "") => svg("text", { class: kind, x: x(a), y: y(b), dy: "0.35em" }, String(words));
  const frame = svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": description },
    up.ticks.map((tick) => [line([[across.from, tick], [across.to, tick]], "rule"), svg("text", { class: "end", x: left - 6, y: y(tick), dy: "0.35em" }, String(tick))]),
    across.ticks.map((tick) => svg("text", { x: x(tick), y: height - below + 18 }, String(tick))),
    svg("text", { x: (left + width) / 2, y: height - 6 }, across.title),
    svg("text", { transform: `translate(12 ${(height - below) / 2}) rotate(-90)` }, up.title),
    draw({ line, dot, label }));
  return h("figure.plot", null, frame, h("figcaption.ph-note", null, key));
}

/** An axis in round steps that holds all these values. */
function axisFor(title, values) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const rough = (high - low || 1) / 6;
  const step = [1, 2, 5, 10].map((n) => n * 10 ** Math.floor(Math.log10(rough))).find((n) => n >= rough);
  const [first, last] = [Math.floor(low / step), Math.max(Math.ceil(high / step), Math.floor(low / step) + 1)];
  const ticks = Array.from({ length: last - first + 1 }, (_, n) => Number(((first + n) * step).toPrecision(6)));
  return { title, from: ticks[0], to: ticks.at(-1), ticks };
}
