// Building blocks for a page. Text goes in as text, never as markup.
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];

function add(tag, text, className, parent = document.body) {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text ?? "";
  element.className = className ?? "";
  return element;
}

// A cell is text or an element.
function table(heads, rows) {
  const element = add("table");
  [heads, ...rows].forEach((cells, index) => {
    const row = add("tr", "", "", element);
    cells.forEach((cell) => add(index === 0 ? "th" : "td", "", "", row).append(cell));
  });
  return element;
}

const round = (number) => String(Number(number.toPrecision(3)));

const percent = (share) => `${Math.round(100 * share)}%`;
const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

function bytes(count) {
  const power = Math.max(0, Math.min(4, Math.floor(Math.log2(count) / 10)));
  return `${round(count / 1024 ** power)} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

const axis = (name, more) => ({ type: "value", name, nameLocation: "middle", nameGap: 42, ...more });
const logAxis = (name, more) => axis(name, { type: "log", axisLabel: { formatter: round }, ...more });
const sizeAxis = (name) => logAxis(name, { logBase: 16, nameGap: 28, axisLabel: { formatter: bytes, hideOverlap: true } });
const line = (name, points, more) => ({ name, type: "line", data: points, symbolSize: 5, ...more });

function roofLines({ compute_roofs: flat, memory_roofs: sloped }, left, right) {
  const [top, steepest] = [flat, sloped].map((roofs) => Math.max(...roofs.map((roof) => roof.height)));
  const plain = { symbol: "none" };
  return [
    ...sloped.map(({ name, height }) => line(`${name}: ${round(height)} GB/s`, [[left, left * height], [top / height, top]], plain)),
    ...flat.map(({ name, height }) => line(`${name}: ${round(height)} GFlop/s`, [[height / steepest, height], [right, height]], plain)),
  ];
}

// Side by side where there is room. Each is a title and ECharts' options.
function charts(...all) {
  const row = add("div", "", "charts");
  const places = all.map(() => add("div", "", "chart", row));
  return all.map(([title, options], index) => {
    const chart = echarts.init(places[index], null, { renderer: "svg" });
    chart.setOption({
      title: { text: title, left: "center", textStyle: { fontSize: 15 } },
      color: COLOURS,
      animation: false,
      legend: { bottom: 0, type: "scroll" },
      tooltip: { renderMode: "richText" },
      grid: { left: 64, right: 28, top: 40, bottom: 76 },
      ...options,
    });
    new ResizeObserver(() => chart.resize()).observe(places[index]);
    return chart;
  });
}
