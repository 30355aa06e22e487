// The page of `outgrow profile`.
const ACTIVITY_COLOURS = ["#56b4e9", "#0072b2", "#e69f00", "#e4e8ec", "#d55e00", "#cc79a7", "#009e73", "#7a3e9d"];
const FIRST_ROWS = 12;

const seconds = (time) => time === 0 ? "0" : time >= 1 ? `${round(time)} s` : time >= 1e-3 ? `${round(time * 1e3)} ms` : `${round(time * 1e6)} µs`;
const count = (number) => number.toLocaleString("en");
const fileName = (file) => file.slice(file.lastIndexOf("/") + 1);
const place = ({ file, line }) => line > 0 ? `${fileName(file)}:${line}` : "";
const costs = (cost) => [bytes(cost.bytes), count(cost.messages), count(cost.faults), seconds(cost.wait_seconds)];
const COSTS = ["sent", "messages", "faults", "waiting"];

function anchor(file, line) {
  return `line-${data.sources.findIndex((source) => source.file === file)}-${line}`;
}

function link(location) {
  const shown = data.sources.some(({ file, lines }) => file === location.file && lines.some(({ number }) => number === location.line));
  const element = document.createElement(shown ? "a" : "span");
  element.textContent = place(location);
  if (shown) element.href = `#${anchor(location.file, location.line)}`;
  return element;
}

// Names in backquotes are set as code.
function prose(text, className, parent) {
  const element = add("p", "", className, parent);
  text.split("`").forEach((part, index) => add(index % 2 ? "code" : "span", part, "", element));
}

function longTable(heads, rows) {
  const element = table(heads, rows);
  const rest = [...element.rows].slice(FIRST_ROWS + 1);
  if (rest.length === 0) return;
  rest.forEach((row) => row.hidden = true);
  const button = add("button", `Show all ${rows.length}`);
  button.onclick = () => { rest.forEach((row) => row.hidden = false); button.remove(); };
}

function showFindings() {
  document.title = `${data.program}: outgrow profile`;
  add("h1", data.program);
  add("p", `${seconds(data.seconds)} on ${plural(data.ranks, "rank")}, ${plural(data.threads, "thread")}.`);
  data.warnings.forEach((warning) => prose(warning, "warning"));
  add("h2", "The largest losses");
  if (!data.findings.some((finding) => finding.alarm)) add("p", "Nothing loses enough to need attention.");
  data.findings.filter((finding, index) => finding.alarm || index < 3).forEach((finding) => {
    const card = add("div", "", finding.alarm ? "finding alarm" : "finding");
    const head = add("h3", `${percent(finding.share)} of the run: ${finding.kind} `, "", card);
    head.append(link(finding.location), " ");
    if (finding.variable) add("code", finding.variable, "", head);
    prose(finding.text, "", card);
    prose(`Try: ${finding.advice}`, "method", card);
  });
}

function showEfficiency() {
  const { runs, weak, diagnosis, predicted_for: network } = data.study;
  const graded = (share) => share === undefined ? "" : Object.assign(document.createElement("span"),
    { textContent: percent(share), className: `grade ${share >= 0.9 ? "good" : share >= 0.8 ? "fair" : "poor"}` });
  const row = (name, valueOf) => [name, ...runs.map(valueOf)];
  const share = (depth, name, valueOf) => row("\u2003".repeat(depth) + name, (run) => graded(valueOf(run.efficiency)));
  const counted = runs.some((run) => run.efficiency.factors);
  add("h2", "Efficiency");
  table(row("ranks", (run) => run.ranks), [
    row("threads", (run) => run.threads),
    row("time", (run) => seconds(run.seconds)),
    row("on an ideal network", (run) => seconds(run.ideal_seconds)),
    ...network ? [row(`predicted for ${network}`, (run) => seconds(run.predicted_seconds))] : [],
    ...runs.length > 1 ? [row(weak ? "scaled speedup" : "speedup", (run) => round(run.efficiency.speedup))] : [],
    share(0, "global efficiency", (all) => all.global),
    share(1, "parallel efficiency", (all) => all.parallel),
    share(2, "load balance", (all) => all.load_balance),
    share(2, "communication", (all) => all.communication),
    share(3, "serialisation", (all) => all.serialisation),
    share(3, "transfer", (all) => all.transfer),
    ...runs.length > 1 ? [share(1, "computation scalability", (all) => all.computation_scalability)] : [],
    ...runs.length > 1 && counted ? [
      share(2, "instructions per cycle", (all) => all.factors?.ipc_scalability),
      share(2, "instructions", (all) => all.factors?.instruction_scalability),
      share(2, "clock frequency", (all) => all.factors?.frequency_scalability)] : [],
    ...counted ? [row("instructions per cycle", (run) => run.efficiency.factors ? round(run.efficiency.factors.ipc) : "")] : [],
    row("serial share", (run) => percent(run.serial_share)),
  ]);
  if (diagnosis) prose(diagnosis);
  if (runs.length > 1) add("p", `The rest of this page is about the run on ${plural(data.ranks, "rank")}.`, "method");
}

// A canvas, since 64 rows of 400 slices would be slow as shapes. Each slice stacks its activities.
function showTimeline() {
  const { activities, rows } = data.timeline;
  const slices = Math.max(1, ...rows.flatMap((row) => row.shares.map((digits) => digits.length)));
  const height = Math.max(9, Math.min(36, 9 * Math.floor(40 / rows.length)));
  add("h2", "Timeline");
  const frame = add("div", "", "timeline");
  const names = add("div", "", "", frame);
  const canvas = Object.assign(add("canvas", "", "", frame), { width: slices, height: rows.length * (height + 1) });
  canvas.style.height = `${canvas.height}px`;
  const pen = canvas.getContext("2d");
  const every = Math.ceil(16 / height);
  rows.forEach((row, number) => {
    if (number % every === 0) add("div", row.name, "", names).style.height = `${every * (height + 1)}px`;
    for (let slice = 0; slice < slices; slice++) {
      let filled = 0;
      row.shares.forEach((digits, activity) => {
        const part = Math.min(Number(digits[slice] ?? 0), 9 - filled);
        filled += part;
        pen.fillStyle = ACTIVITY_COLOURS[activity];
        pen.fillRect(slice, number * (height + 1) + height * (9 - filled) / 9, 1, height * part / 9);
      });
    }
  });
  canvas.onmousemove = ({ offsetX, offsetY }) => {
    const row = rows[Math.min(Math.floor(offsetY / (height + 1)), rows.length - 1)];
    canvas.title = `${row.name}, at ${seconds(data.seconds * offsetX / canvas.clientWidth)}`;
  };
  add("div", "", "", frame);
  const ticks = add("div", "", "ticks", frame);
  [0, 0.25, 0.5, 0.75, 1].forEach((share) => add("span", seconds(share * data.seconds), "", ticks));
  const legend = add("p", "", "legend");
  activities.forEach((name, activity) => {
    if (rows.some((row) => row.shares[activity])) add("span", name, "", legend).style.borderColor = ACTIVITY_COLOURS[activity];
  });
  longTable(["phase, by where its bursts end", "bursts", "mean length", "of all computing"], data.phases.map((phase) => {
    const name = document.createElement("span");
    name.append(phase.serial ? `serial code${phase.location.line ? " before " : " at the end"}` : "", link(phase.location));
    return [name, count(phase.bursts), seconds(phase.mean_seconds), percent(phase.share)];
  }));
}

// Beyond 64 ranks, neighbours share a cell.
function matrix(cells) {
  const group = Math.ceil(data.ranks / 64);
  const names = Array.from({ length: Math.ceil(data.ranks / group) }, (_, index) => group === 1 ? `${index}` : `${index * group}+`);
  const sums = new Map();
  cells.filter(([, , size]) => size > 0).forEach(([from, to, size]) => {
    const key = Math.floor(from / group) * 64 + Math.floor(to / group);
    sums.set(key, (sums.get(key) ?? 0) + size);
  });
  const ranks = (name, more) => axis(name, { type: "category", data: names, nameGap: 28, splitLine: { show: names.length <= 16 }, ...more });
  return {
    xAxis: ranks("to rank"),
    yAxis: ranks("from rank", { inverse: true }),
    grid: { left: 48, right: 96, top: 40, bottom: 48 },
    tooltip: { renderMode: "richText", formatter: ({ value: [to, from, size] }) => `${names[from]} to ${names[to]}: ${bytes(size)}` },
    visualMap: { min: 0, max: Math.max(1, ...sums.values()), right: 0, top: "center", text: [bytes(Math.max(0, ...sums.values())), "0"],
      formatter: bytes, inRange: { color: ["#e3f0f9", "#56b4e9", "#003f66"] } },
    series: [{ type: "heatmap", progressive: 0, label: { show: names.length <= 4, formatter: ({ value }) => bytes(value[2]) },
      data: [...sums].map(([key, size]) => [key % 64, Math.floor(key / 64), size]) }],
  };
}

function showMatrices() {
  const { pairs, variables } = data.data;
  const choices = [
    ...variables.filter((variable) => variable.pairs.length + variable.halos.length > 0),
    { name: "all messages", pairs, halos: variables.flatMap((variable) => variable.halos) }];
  const select = add("select", "", "", add("label", "Between ranks: "));
  choices.forEach(({ name, location }) => add("option", `${name} ${location ? place(location) : ""}`, "", select));
  const options = ({ pairs, halos }) => [
    matrix(pairs.map((pair) => [pair.from, pair.to, pair.cost.bytes])), matrix(halos.map((halo) => [halo.from, halo.to, halo.bytes]))];
  const titles = ["Sent", "Needed, by the loops' footprints"].slice(0, variables.some((variable) => variable.halos.length > 0) ? 2 : 1);
  const drawn = charts(...titles.map((title, index) => [title, options(choices[0])[index]]));
  select.onchange = () => drawn.forEach((chart, index) => chart.setOption(options(choices[select.selectedIndex])[index]));
}

function showData() {
  const { total, sampled, overhead_share: overhead, unattributed_share: unattributed, variables, allocations } = data.data;
  add("h2", "Data");
  add("p", `The ranks sent ${bytes(total.bytes)} in ${count(total.messages)} messages, and took ${count(total.faults)} faults. ` +
    `${percent(overhead)} of the bytes were Outgrow's own, and ${percent(unattributed)} of the others belong to no known variable.` +
    (sampled ? " The details are sampled, and scaled to these totals." : ""));
  if (data.ranks > 1) showMatrices();
  longTable(["variable", "allocated at", "size", ...COSTS, "local", "remote", "false sharing"], variables.map((variable) => [
    variable.name, link(variable.location), variable.size_bytes ? bytes(variable.size_bytes) : "", ...costs(variable.cost), bytes(variable.local_bytes),
    bytes(variable.remote_bytes), percent(variable.false_sharing)]));
  add("p", "Waiting is summed over the threads. Remote bytes are those that a rank reads after another has written them.", "method");
  add("h2", "Loops");
  longTable(["place", "", "runs", "computing", "balance", ...COSTS, "costliest variables"], data.loops.map((loop) => [
    link(loop.location), loop.kind, loop.runs ? count(loop.runs) : "",
    ...loop.seconds ? [seconds(loop.seconds), percent(loop.balance)] : ["", ""], ...costs(loop.cost),
    loop.variables.slice(0, 3).map((use) => use.variable).join(", ")]));
  add("h2", "Allocations");
  longTable(["variable", "at", "rank", "size", "times", "first at", "lives for"], allocations.map((one) => [
    one.variable, link(one.location), one.rank, bytes(one.bytes), count(one.count), seconds(one.born_at),
    one.never_freed === one.count ? "the whole rest" : seconds(one.mean_life_seconds)]));
}

function showHardware() {
  const { notes, roofs, points, misses, what_if: whatIf } = data.hardware;
  const rate = (share) => share === undefined ? "" : `${round(100 * share)}%`;
  add("h2", "Hardware");
  notes.forEach((note) => prose(note, "method"));
  if (points.length > 0) {
    const intensities = points.map((point) => point.flops_for_a_byte);
    const [left, right] = [10 ** Math.floor(Math.log10(Math.min(0.01, ...intensities))), 10 ** Math.ceil(Math.log10(Math.max(100, ...intensities)))];
    charts(["Roofline of one core", {
      xAxis: logAxis("flops for each byte", { min: left, max: right, nameGap: 28 }),
      yAxis: logAxis("GFlop/s"),
      series: [...roofs ? roofLines(roofs, left, right) : [], {
        type: "scatter", color: "#000000", labelLayout: { hideOverlap: true }, label: { show: true, position: "right", formatter: ({ name }) => name },
        data: points.map((point) => ({ name: place(point.location), value: [point.flops_for_a_byte, point.gigaflops] })) }],
    }]);
    longTable(["loop", "flops for each byte", "GFlop/s", "of the roof above it"], points.map((point) => [
      link(point.location), round(point.flops_for_a_byte), round(point.gigaflops), rate(point.share_of_roof)]));
  }
  if (misses.length > 0) longTable(["thread", "L1 misses", "L2 misses"], misses.map((one) => [one.thread, rate(one.l1), rate(one.l2)]));
  if (whatIf.length > 0) {
    table(["a model: what if", "time in memory", "against DRAM", "energy", "against DRAM"], whatIf.map((one) => [
      one.placement, seconds(one.seconds), `${round(one.time_ratio)} ×`, `${round(one.joules)} J`, `${round(one.energy_ratio)} ×`]));
  }
}

function showSource({ file, lines }) {
  add("h2", fileName(file)).title = file;
  const listing = table(["line", "computing", "sent", "waiting", ""], []);
  listing.className = "source";
  lines.forEach((line, index) => {
    const row = add("tr", "", index > 0 && lines[index - 1].number < line.number - 1 ? "after-gap" : "", listing);
    row.id = anchor(file, line.number);
    [line.number, line.share >= 0.005 ? percent(line.share) : "", line.bytes ? bytes(line.bytes) : "",
      line.wait_seconds >= data.seconds / 1000 ? seconds(line.wait_seconds) : ""].forEach((cell) => add("td", cell, "", row));
    const code = add("td", "", "", row);
    add("pre", line.text, "", code).style.background = `rgba(86, 180, 233, ${0.7 * Math.sqrt(line.share)})`;
    line.notes.forEach((note) => prose(note, "note", code));
  });
}

showFindings();
showEfficiency();
showTimeline();
showData();
showHardware();
data.sources.forEach(showSource);
