// A drag across any chart zooms the whole board to that time.
import { holdRefresh, show } from "./view.js";

const leastPixels = 6;

document.addEventListener("pointerdown", (down) => {
  const plot = down.target instanceof Element && down.target.closest(".panel .chart-plot");
  if (!(plot instanceof SVGElement) || down.button !== 0) return;
  const { left, width } = plot.getBoundingClientRect();
  const brush = document.createElementNS("http://www.w3.org/2000/svg", "rect");
  const [drag, release] = [new AbortController(), holdRefresh()];
  /** @param {PointerEvent} event */
  const stretch = (event) => [down.clientX, event.clientX].map((x) => Math.min(Math.max((x - left) / width, 0), 1)).sort((a, b) => a - b);
  const end = () => {
    drag.abort();
    release();
    brush.remove();
  };

  document.addEventListener("pointermove", (move) => {
    if (!brush.isConnected && Math.abs(move.clientX - down.clientX) < leastPixels) return;
    const [start, stop] = stretch(move);
    const attributes = { class: "chart-brush", x: `${100 * start}%`, width: `${100 * (stop - start)}%`, height: "100%" };
    for (const [name, value] of Object.entries(attributes)) brush.setAttribute(name, value);
    plot.append(brush);
  }, drag);

  document.addEventListener("pointerup", (up) => {
    const dragged = brush.isConnected;
    end();
    if (!dragged) return;
    // The click that ends a drag would follow a bucket's link.
    document.addEventListener("click", (click) => click.preventDefault(), { capture: true, signal: AbortSignal.timeout(50) });
    const [from, to] = [Number(plot.dataset.from), Number(plot.dataset.to)];
    const unit = to - from > 600_000 ? 1000 : 1;
    const [start, stop] = stretch(up).map((share) => unit * Math.round((from + share * (to - from)) / unit));
    const address = new URL(location.href);
    address.searchParams.set("from", new Date(start).toISOString());
    address.searchParams.set("to", new Date(stop).toISOString());
    if (stop > start) show(address, "push");
  }, drag);

  document.addEventListener("pointercancel", end, drag);
  document.addEventListener("keydown", ({ key }) => key === "Escape" && end(), drag);
  document.addEventListener("dragstart", (event) => event.preventDefault(), drag);
});
