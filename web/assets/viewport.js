/** Pans and zooms a drawing by wheel, drag and pinch. */
export class Viewport {
  #x = 0;
  #y = 0;
  #scale = 1;
  /** @type {Map<number, PointerEvent>} */
  #pointers = new Map();

  /**
   * @param {SVGSVGElement} frame
   * @param {SVGGElement} drawing
   */
  constructor(frame, drawing) {
    this.frame = frame;
    this.drawing = drawing;
    frame.addEventListener("wheel", (event) => this.#onWheel(event), { passive: false });
    frame.addEventListener("pointerdown", (event) => this.#pointers.set(event.pointerId, event));
    frame.addEventListener("pointermove", (event) => this.#onMove(event));
    for (const type of /** @type {const} */ (["pointerup", "pointercancel", "pointerleave"])) {
      frame.addEventListener(type, (event) => this.#pointers.delete(event.pointerId));
    }
  }

  /**
   * @param {number} factor
   * @param {{clientX: number, clientY: number}} [about] The point that stays; the middle by default.
   */
  zoom(factor, about) {
    const box = this.frame.getBoundingClientRect();
    const x = about ? about.clientX - box.left : box.width / 2;
    const y = about ? about.clientY - box.top : box.height / 2;
    const change = Math.min(Math.max(this.#scale * factor, 0.1), 3) / this.#scale;
    this.#scale *= change;
    this.#pan((x - this.#x) * (1 - change), (y - this.#y) * (1 - change));
  }

  /** @param {number} smallest The scale below which it shows the top left instead of the whole. */
  fit(smallest) {
    const { width, height } = this.frame.getBoundingClientRect();
    const box = this.drawing.getBBox();
    const margin = 24;
    const fitting = Math.min((width - 2 * margin) / box.width, (height - 2 * margin) / box.height);
    this.#scale = Math.min(Math.max(fitting, smallest), 1);
    this.#x = margin - box.x * this.#scale;
    this.#y = margin - box.y * this.#scale;
    this.#pan(0, 0);
  }

  /** @param {Element} element */
  reveal(element) {
    const outer = this.frame.getBoundingClientRect();
    const inner = element.getBoundingClientRect();
    const margin = 16;
    this.#pan(
      Math.max(outer.left + margin - inner.left, Math.min(outer.right - margin - inner.right, 0)),
      Math.max(outer.top + margin - inner.top, Math.min(outer.bottom - margin - inner.bottom, 0)),
    );
  }

  /**
   * @param {number} dx
   * @param {number} dy
   */
  #pan(dx, dy) {
    this.#x += dx;
    this.#y += dy;
    this.drawing.setAttribute("transform", `translate(${this.#x} ${this.#y}) scale(${this.#scale})`);
  }

  /** @param {WheelEvent} event */
  #onWheel(event) {
    event.preventDefault();
    this.zoom(Math.exp(-event.deltaY / (event.ctrlKey ? 100 : 500)), event);
  }

  /** @param {PointerEvent} event */
  #onMove(event) {
    const last = this.#pointers.get(event.pointerId);
    const distance = (/** @type {PointerEvent} */ a, /** @type {PointerEvent} */ b) =>
      Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    // A hand shakes a little in a click. Once captured, the pointer no longer clicks what it started on.
    if (!last || (last.type === "pointerdown" && distance(last, event) < 5)) return;
    this.frame.setPointerCapture(event.pointerId);
    const other = [...this.#pointers.values()].find((pointer) => pointer !== last);
    if (other) this.zoom(distance(event, other) / (distance(last, other) || 1), other);
    else this.#pan(event.clientX - last.clientX, event.clientY - last.clientY);
    this.#pointers.set(event.pointerId, event);
  }
}
