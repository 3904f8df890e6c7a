/**
 * @typedef {{x: number, y: number, width: number, height: number}} Box In the drawing's coordinates.
 * @typedef {{x: number, y: number, scale: number}} Position
 */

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
   * @param {() => void} onMove
   */
  constructor(frame, drawing, onMove) {
    this.onMove = onMove;
    this.frame = frame;
    this.drawing = drawing;
    frame.addEventListener("wheel", (event) => this.#onWheel(event), { passive: false });
    frame.addEventListener("pointerdown", (event) => this.#pointers.set(event.pointerId, event));
    frame.addEventListener("pointermove", (event) => this.#onPointerMove(event));
    for (const type of /** @type {const} */ (["pointerup", "pointercancel", "pointerleave"])) {
      frame.addEventListener(type, (event) => this.#pointers.delete(event.pointerId));
    }
  }

  /** @returns {Position} */
  get position() {
    return { x: this.#x, y: this.#y, scale: this.#scale };
  }

  set position({ x, y, scale }) {
    this.#scale = scale;
    this.pan(x - this.#x, y - this.#y);
  }

  /** @returns {Box} The part of the drawing that is in the frame. */
  get visible() {
    const { width, height } = this.frame.getBoundingClientRect();
    const scale = this.#scale;
    return { x: -this.#x / scale, y: -this.#y / scale, width: width / scale, height: height / scale };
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
    this.pan((x - this.#x) * (1 - change), (y - this.#y) * (1 - change));
  }

  /**
   * @param {Box} box
   * @param {number} smallest The scale below which it shows the top left instead of the whole.
   */
  fit(box, smallest) {
    const { width, height } = this.frame.getBoundingClientRect();
    const margin = 24;
    const fitting = Math.min((width - 2 * margin) / box.width, (height - 2 * margin) / box.height);
    this.#scale = Math.min(Math.max(fitting, smallest), 1);
    this.#x = margin - box.x * this.#scale;
    this.#y = margin - box.y * this.#scale;
    this.pan(0, 0);
  }

  /** @param {Box} box */
  reveal(box) {
    const { x, y, width, height } = this.visible;
    // The margin at the bottom keeps it clear of the legend.
    const [margin, bottomMargin] = [16 / this.#scale, 64 / this.#scale];
    const dx = Math.max(x + margin - box.x, Math.min(x + width - margin - box.x - box.width, 0));
    const dy = Math.max(y + margin - box.y, Math.min(y + height - bottomMargin - box.y - box.height, 0));
    this.pan(dx * this.#scale, dy * this.#scale);
  }

  /**
   * @param {number} dx
   * @param {number} dy
   */
  pan(dx, dy) {
    this.#x += dx;
    this.#y += dy;
    this.drawing.setAttribute("transform", `translate(${this.#x} ${this.#y}) scale(${this.#scale})`);
    this.onMove();
  }

  /** @param {WheelEvent} event */
  #onWheel(event) {
    event.preventDefault();
    this.zoom(Math.exp(-event.deltaY / (event.ctrlKey ? 100 : 500)), event);
  }

  /** @param {PointerEvent} event */
  #onPointerMove(event) {
    const last = this.#pointers.get(event.pointerId);
    const distance = (/** @type {PointerEvent} */ a, /** @type {PointerEvent} */ b) =>
      Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    // A hand shakes a little in a click. Once captured, the pointer no longer clicks what it started on.
    if (!last || (last.type === "pointerdown" && distance(last, event) < 5)) return;
    this.frame.setPointerCapture(event.pointerId);
    const other = [...this.#pointers.values()].find((pointer) => pointer !== last);
    if (other) this.zoom(distance(event, other) / (distance(last, other) || 1), other);
    else this.pan(event.clientX - last.clientX, event.clientY - last.clientY);
    this.#pointers.set(event.pointerId, event);
  }
}
