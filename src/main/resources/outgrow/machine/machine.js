// The page of `outgrow machine`.
const figure = ({ best, spread }) => `${round(best)} (${percent(spread)})`;
const curve = (name, points, more) => line(name, points.map((point) => [point.bytes, point.figure.best]), more);
const groups = (items, keyOf) => [...new Set(items.map(keyOf))].map((key) => [key, items.filter((item) => keyOf(item) === key)]);

function marks(places) {
  const label = { formatter: "{b}", position: "insideEndTop" };
  return { markLine: { symbol: "none", silent: true, label, lineStyle: { color: "#566270" }, data: places } };
}

function showHead() {
  const { node } = data;
  document.title = `${node.name}: outgrow machine`;
  add("h1", node.name);
  add("p", `${node.processor}, ${plural(node.cores, "core")} at ${round(node.gigahertz.best)} GHz, ${bytes(node.memory_bytes)}. ` +
    `Measured at ${data.measured_at}${data.quick ? ", quickly" : ""}.`);
  data.warnings.forEach((warning) => add("p", warning, "warning"));
  add("p", "Each figure is the best of its samples. In brackets is how far their median lies from it.", "method");
  data.methods.forEach((method) => add("p", method, "method"));
}

function showRoofline() {
  const top = Math.max(...data.roofline.compute_roofs.map((roof) => roof.height));
  const [left, right] = [0.01, 100];
  add("h2", "Roofline");
  charts([`Double precision on ${plural(data.node.cores, "core")}`, {
    xAxis: logAxis("flops for each byte", { min: left, max: right, nameGap: 28 }),
    yAxis: logAxis("GFlop/s", { max: 10 ** Math.ceil(Math.log10(1.5 * top)) }),
    series: roofLines(data.roofline, left, right),
  }]);
  add("h2", "Floating point, in GFlop/s");
  table(["FMAs", "one core", "in theory", "all cores", "in theory"], data.peaks.map((peak) => [
    `${peak.width}, ${peak.precision}`, figure(peak.one_core), round(peak.theory_for_a_core), figure(peak.all_cores),
    round(peak.theory_for_a_core * data.node.cores)]));
}

function showMemory() {
  const { memory } = data;
  const reported = marks(memory.caches.filter((cache) => cache.reported_bytes).map((cache) => ({ name: cache.name, xAxis: cache.reported_bytes })));
  add("h2", "Memory");
  charts(
    ["Reading", { xAxis: sizeAxis("working set of a thread"), yAxis: logAxis("GB/s"),
      series: [curve("one core", memory.read_one_core, reported), curve("all cores", memory.read_all_cores)] }],
    ["Load latency", { xAxis: sizeAxis("working set"), yAxis: logAxis("ns"),
      series: [curve("random", memory.random_latency, reported), curve("strided", memory.strided_latency)] }]);
  const size = (count) => (count ? bytes(count) : "none");
  table(["cache", "the system reports", "the curve shows", "ns", "they agree"], memory.caches.map((cache) => [
    cache.name, size(cache.reported_bytes), size(cache.found_bytes), cache.nanoseconds ? round(cache.nanoseconds) : "", cache.agrees ? "yes" : "no"]));
  charts([`STREAM, with ${memory.stream_elements} elements`, {
    xAxis: axis("threads", { minInterval: 1, min: 1, nameGap: 28 }), yAxis: axis("GB/s"),
    series: groups(memory.stream, (run) => run.kernel).map(([kernel, runs]) => line(kernel, runs.map((run) => [run.threads, run.gigabytes.best]))),
  }]);
}

function showNetwork(network) {
  const dips = marks(network.dips.map((size) => ({ name: "dip", xAxis: size })));
  const present = (series) => series.filter((each) => each.data.length > 0);
  add("h2", `Network: ${network.between}`);
  charts(
    ["Bandwidth", { xAxis: sizeAxis("message"), yAxis: logAxis("GB/s"), series: present([
      curve("MPI", network.mpi_bandwidth, dips), curve("TCP", network.tcp_bandwidth), curve("ib_read_bw", network.infiniband_bandwidth)]) }],
    ["Latency", { xAxis: sizeAxis("message"), yAxis: logAxis("µs"), series: present([
      curve("MPI", network.mpi_latency), curve("TCP", network.tcp_latency)]) }]);
  table([`on ${network.ranks} ranks`, "µs"], [["barrier", figure(network.barrier)], ["allreduce of a double", figure(network.allreduce)]]);
}

function showStorage(storage) {
  add("h2", "Storage");
  table([storage.directory, "GB/s"], [["writing, with fsync", figure(storage.writing)], ["reading", figure(storage.reading)]]);
}

function showCompilers() {
  add("h2", "Compilers");
  const label = (kernel) => `${kernel.name}, ${kernel.precision}`;
  const cells = (build) => [figure(build.nanoseconds), percent(build.vector_share), build.register_bits || "scalar"];
  if (data.compilers.length > 0) {
    charts(["Time of plain C, divided by that of intrinsics", {
      xAxis: { type: "category", data: data.compilers[0].kernels.map((kernel) => `${kernel.name}\n${kernel.precision}`), axisLabel: { interval: 0, lineHeight: 16 } },
      yAxis: axis("ratio"),
      series: data.compilers.map(({ name, kernels }) => ({ name, type: "bar",
        data: kernels.map((kernel) => Number(round(kernel.plain.nanoseconds.best / kernel.intrinsics.nanoseconds.best))) })),
    }]);
  }
  for (const compiler of data.compilers) {
    add("h3", compiler.name);
    add("p", compiler.flags, "method");
    table(["kernel", "plain: ns an element", "vector share", "bits", "intrinsics: ns", "vector share", "bits"],
      compiler.kernels.map((kernel) => [label(kernel), ...cells(kernel.plain), ...cells(kernel.intrinsics)]));
  }
}

showHead();
showRoofline();
showMemory();
if (data.network) showNetwork(data.network);
if (data.storage) showStorage(data.storage);
showCompilers();
