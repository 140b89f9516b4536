// The map of positions, on a canvas that the pointer and the arrow keys move over.

import { byId, element } from "./dom.js";

/**
 * @typedef {{name: string, labels: string[]}} Axis
 * @typedef {object} Table
 * @property {Axis[]} axes
 * @property {number | null} wrap
 * @property {string} outcomes
 * @property {(number | null)[] | null} values
 * @property {string[]} positions
 * @property {string[]} columns
 * @property {string} ranges
 * @property {string | null} cut
 */

const VIRIDIS = [
  [68, 1, 84],
  [59, 82, 139],
  [33, 145, 140],
  [94, 201, 98],
  [253, 231, 37],
];
/** @type {Record<string, string>} */
const VERDICTS = {
  L: "the player to move loses",
  W: "the player to move wins",
  D: "a draw",
  "-": "not a position",
};
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const [TOP, BOTTOM, RIGHT, CHARACTER, LARGEST_CELL, MAX_HEIGHT] = [24, 40, 12, 7.3, 44, 540];

/**
 * @param {number} share From 0 to 1.
 * @returns {string}
 */
function valueColour(share) {
  const at = Math.min(share * 4, 3.999);
  const [low = [], high = []] = VIRIDIS.slice(Math.floor(at));
  return `rgb(${low.map((level, i) => Math.round(level + ((high[i] ?? 0) - level) * (at % 1)))})`;
}

/**
 * The steps that get a label, where each needs so many steps of room.
 * @param {string[]} labels
 * @param {number} room
 * @returns {[number, string][]}
 */
function ticks(labels, room) {
  const power = 10 ** Math.floor(Math.log10(Math.max(room, 1)));
  const every = [1, 2, 5].map((times) => times * power).find((step) => step >= room) ?? 10 * power;
  return [...labels.entries()].filter(([step]) => step % every === 0);
}

/** @type {(label: string) => string} */
const shortened = (label) =>
  label.length > 14 ? `${label.slice(0, 6)}…${label.slice(-7)}` : label;
/** @type {(labels: string[]) => number} */
const widthOf = (labels) =>
  CHARACTER * labels.reduce((most, label) => Math.max(most, label.length), 1);

export class PositionMap {
  #canvas = byId("map", HTMLCanvasElement);
  #slice = byId("slice", HTMLInputElement);
  #pointed = byId("pointed", HTMLElement);
  /** @type {Table | undefined} */
  #table;
  /** Where the cells lie, and the first of them. Rows rise, unless one argument is wrapped. */
  #frame = { left: 0, width: 1, height: 1, rows: 1, columns: 1, first: 0, rises: true };
  /** @type {[number, number] | undefined} The column, and the row from the top. */
  #cursor;

  /** @param {(position: string) => void} onPick */
  constructor(onPick) {
    const pick = () => {
      const cell = this.#cell();
      if (this.#table && cell !== undefined && this.#table.outcomes[cell] !== "-")
        onPick(this.#table.positions[cell] ?? "");
    };
    this.#canvas.addEventListener("pointermove", (event) => this.#point(event));
    this.#canvas.addEventListener("pointerleave", () => this.#moveTo(undefined));
    this.#canvas.addEventListener("click", (event) => {
      this.#point(event);
      pick();
    });
    this.#canvas.addEventListener("keydown", (event) => {
      const [arrow, { rows, columns, rises }] = [ARROWS[event.key], this.#frame];
      const [x, y] = this.#cursor ?? [0, rises ? rows - 1 : 0];
      /** @type {(at: number, step: number, size: number) => number} */
      const moved = (at, step, size) =>
        Math.max(0, Math.min(size - 1, at + step * (event.shiftKey ? 10 : 1)));
      if (arrow) this.#moveTo([moved(x, arrow[0], columns), moved(y, arrow[1], rows)]);
      else if (event.key === "Enter" || event.key === " ") pick();
      else return;
      event.preventDefault();
    });
    this.#slice.addEventListener("input", () => this.#draw());
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#draw());
    addEventListener("resize", () => this.#draw());
  }

  /** @param {Table} table */
  show(table) {
    [this.#table, this.#cursor] = [table, undefined];
    byId("slices", HTMLElement).hidden = table.axes.length < 3;
    this.#slice.max = String((table.axes[0]?.labels.length ?? 1) - 1);
    /** @type {(kind: string, text: string) => HTMLElement} */
    const key = (kind, text) => element("span", "", element("i", `swatch ${kind}`), text);
    const outcomes = [
      key("L", "mover loses"),
      key("W", "wins"),
      ...(table.outcomes.includes("D") ? [key("D", "draws")] : []),
    ];
    byId("legend", HTMLElement).replaceChildren(
      ...(table.values ? [key("scale", `value 0 to ${this.#largest()}`)] : outcomes),
    );
    byId("map-title", HTMLElement).textContent = table.values
      ? "Grundy values"
      : "Losing positions";
    this.#canvas.dataset.losing = String(table.outcomes.split("L").length - 1);
    this.#draw();
  }

  /** @returns {number} */
  #largest() {
    return (this.#table?.values ?? [])
      .map(Number)
      .reduce((most, value) => Math.max(most, value), 0);
  }

  /** @returns {number | undefined} The place of the cell under the cursor. */
  #cell() {
    const { first, rows, columns, rises } = this.#frame;
    const cell =
      this.#cursor &&
      first + (rises ? rows - 1 - this.#cursor[1] : this.#cursor[1]) * columns + this.#cursor[0];
    return cell !== undefined && cell < (this.#table?.outcomes.length ?? 0) ? cell : undefined;
  }

  /** @param {MouseEvent} event */
  #point({ offsetX, offsetY }) {
    const { left, width, height, rows, columns } = this.#frame;
    const [x, y] = [Math.floor((offsetX - left) / width), Math.floor((offsetY - TOP) / height)];
    this.#moveTo(x >= 0 && x < columns && y >= 0 && y < rows ? [x, y] : undefined);
  }

  /** @param {[number, number] | undefined} cursor */
  #moveTo(cursor) {
    if (String(cursor) === String(this.#cursor)) return;
    this.#cursor = cursor;
    this.#draw();
  }

  /**
   * @param {Table} table
   * @returns {[Axis, Axis]} The axis up the side, and the one along the bottom.
   */
  #rulers({ axes, wrap }) {
    const [side = { name: "", labels: [] }, across] = axes.slice(-2);
    const steps = Array.from({ length: wrap ?? 0 }, (_, step) => `+${step}`);
    const starts = side.labels.filter((_, step) => across || step % steps.length === 0);
    return [
      { name: side.name, labels: starts.map(shortened) },
      {
        name: across?.name ?? "steps along the row",
        labels: across?.labels.map(shortened) ?? steps,
      },
    ];
  }

  #draw() {
    const [table, canvas, pen] = [this.#table, this.#canvas, this.#canvas.getContext("2d")];
    if (!table || !pen) return;
    const [side, across] = this.#rulers(table);
    const [rows, columns, margin] = [
      side.labels.length,
      across.labels.length,
      widthOf(side.labels) + 10,
    ];
    const room = canvas.clientWidth - margin - RIGHT;
    const cell = Math.min(room / columns, MAX_HEIGHT / rows, LARGEST_CELL);
    // Cells are square, unless that would leave a sliver.
    const [width, height] = [
      Math.max(cell, Math.min(room / columns / 2, 24)),
      Math.max(cell, Math.min(120 / rows, 24)),
    ];
    const [left, slice] = [
      margin + (room - width * columns) / 2,
      table.axes.length > 2 ? Number(this.#slice.value) : 0,
    ];
    this.#frame = {
      left,
      width,
      height,
      rows,
      columns,
      first: slice * rows * columns,
      rises: !table.wrap,
    };
    byId("slice-name", HTMLElement).textContent =
      `${table.axes[0]?.name} = ${table.axes[0]?.labels[slice]}`;

    const tall = Math.ceil(TOP + rows * height + BOTTOM);
    canvas.style.height = `${tall}px`;
    [canvas.width, canvas.height] = [
      Math.round(canvas.clientWidth * devicePixelRatio),
      Math.round(tall * devicePixelRatio),
    ];
    const style = getComputedStyle(canvas);
    /** @type {(name: string) => string} */
    const colour = (name) => style.getPropertyValue(`--${name}`);
    this.#drawCells(pen, table, { L: colour("loss"), W: colour("win"), D: colour("draw") });
    pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(pen, {
      font: `12px ${colour("mono")}`,
      textBaseline: "middle",
      fillStyle: colour("faint"),
      strokeStyle: colour("ink"),
    });
    this.#drawRulers(pen, side, across);
    if (this.#cursor)
      pen.strokeRect(
        left + this.#cursor[0] * width - 1.5,
        TOP + this.#cursor[1] * height - 1.5,
        width + 3,
        height + 3,
      );
    this.#describe(table);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Table} table
   * @param {Record<string, string>} colours
   */
  #drawCells(pen, { outcomes, values }, colours) {
    const { left, width, height, rows, columns, first, rises } = this.#frame;
    const [gap, largest] = [
      Math.min(width, height) >= 9 ? Math.ceil(devicePixelRatio) : 0,
      this.#largest() || 1,
    ];
    /** @type {(start: number, step: number, size: number) => [number, number]} */
    const span = (start, step, size) => {
      const [from = 0, to = 0] = [step, step + 1].map((at) =>
        Math.round((start + at * size) * devicePixelRatio),
      );
      return [from, Math.max(1, to - from - gap)];
    };
    // Where cells share a pixel, a loss is drawn last, and so shows.
    for (const letter of "WDL") {
      pen.fillStyle = colours[letter] ?? "";
      for (let at = 0; at < rows * columns; at++) {
        const [value, row] = [values?.[first + at], Math.floor(at / columns)];
        if (outcomes[first + at] !== letter || value === null) continue;
        if (value !== undefined) pen.fillStyle = valueColour(value / largest);
        const [[x, wide], [y, tall]] = [
          span(left, at % columns, width),
          span(TOP, rises ? rows - 1 - row : row, height),
        ];
        pen.fillRect(x, y, wide, tall);
      }
    }
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Axis} side
   * @param {Axis} across
   */
  #drawRulers(pen, side, across) {
    const { left, width, height, rows, columns, rises } = this.#frame;
    const bottom = TOP + rows * height;
    pen.fillText(side.name, left - widthOf(side.labels) - 7, 8);
    pen.textAlign = "right";
    for (const [step, label] of ticks(side.labels, 24 / height)) {
      pen.fillText(label, left - 7, TOP + ((rises ? rows - 1 - step : step) + 0.5) * height);
    }
    pen.textAlign = "center";
    for (const [step, label] of ticks(across.labels, (widthOf(across.labels) + 14) / width)) {
      pen.fillText(label, left + (step + 0.5) * width, bottom + 12);
    }
    pen.fillText(across.name, left + (columns * width) / 2, bottom + 31);
  }

  /** @param {Table} table */
  #describe({ positions, outcomes, values, cut }) {
    const cell = this.#cell();
    if (cell === undefined) {
      this.#pointed.textContent = cut
        ? `The map is not whole: ${cut}.`
        : "Click a position to play from it.";
      return;
    }
    const value = values?.[cell] ?? null;
    const verdict = `: ${VERDICTS[outcomes.charAt(cell)]}${value === null ? "" : `; value ${value < 2 ** 53 ? "" : "about "}${value}`}`;
    this.#pointed.replaceChildren(element("code", "", positions[cell] ?? ""), verdict);
  }
}
