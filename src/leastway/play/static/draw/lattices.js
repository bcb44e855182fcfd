// Where the cells of a grid lie. Neighbouring centres are 1 apart, and cells count row by row.

const PITCH = Math.sqrt(3) / 2; // between two lines of hexes
const RADIUS = 1 / Math.sqrt(3);

export class Squares {
  isPixelExact = true;
  /** The room that a column and a row take. */
  pitch = [1, 1];
  corners = [
    [-0.5, -0.5],
    [0.5, -0.5],
    [0.5, 0.5],
    [-0.5, 0.5],
  ];

  constructor([rows, cols]) {
    Object.assign(this, { rows, cols });
    this.bounds = [-0.5, -0.5, cols - 0.5, rows - 0.5];
  }

  centre(row, col) {
    return [col, row];
  }

  /** The row and column under a point. They may lie outside the grid. */
  cellAt([x, y]) {
    return [Math.round(y), Math.round(x)];
  }
}

export class Hexes {
  isPixelExact = false;

  constructor([rows, cols], layout) {
    Object.assign(this, { rows, cols });
    this.liesInRows = layout.endsWith("r");
    this.shiftedParity = layout.startsWith("odd") ? 1 : 0;
    this.pitch = this.liesInRows ? [1, PITCH] : [PITCH, 1];
    this.corners = [0, 1, 2, 3, 4, 5].map((corner) => {
      const angle = ((corner + (this.liesInRows ? 0.5 : 0)) * Math.PI) / 3;
      return [RADIUS * Math.cos(angle), RADIUS * Math.sin(angle)];
    });
    this.bounds = this.liesInRows
      ? [-0.5, -RADIUS, cols, (rows - 1) * PITCH + RADIUS]
      : [-RADIUS, -0.5, (cols - 1) * PITCH + RADIUS, rows];
  }

  centre(row, col) {
    const shift = ((this.liesInRows ? row : col) & 1) === this.shiftedParity ? 0.5 : 0;
    return this.liesInRows ? [col + shift, row * PITCH] : [col * PITCH, row + shift];
  }

  cellAt([x, y]) {
    const [top, left] = [Math.floor(y / this.pitch[1]), Math.floor(x / this.pitch[0])];
    let [nearest, least] = [null, Infinity];
    for (let row = top - 1; row <= top + 1; row++) {
      for (let col = left - 1; col <= left + 1; col++) {
        const centre = this.centre(row, col);
        const distance = Math.hypot(centre[0] - x, centre[1] - y);
        if (distance < least) [nearest, least] = [[row, col], distance];
      }
    }
    return nearest;
  }
}
