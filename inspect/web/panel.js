// A panel keeps one part of the page fresh. It has one request out at a time, and
// asks less often the longer the answers take, so a large world stays playable.

import { route } from "./route.js";

// game.status is the latest answer to the request "status". game.silent says that the
// game has stopped answering, as at a breakpoint.
export const game = { status: null, silent: false };

const panels = [];
const graceMs = 200; // for an answer that is no longer wanted, so that scrubbing shows frames

export class Panel {
  #load;
  #draw;
  #restMs;
  #subject;
  #last;
  #timer;
  #flight;
  #again = false;

  // load(route, signal) fetches; draw({route, data, error, slow}) shows the result.
  // subject(route) gives the parts of a route that decide what load fetches.
  constructor(restMs, load, draw, subject) {
    [this.#restMs, this.#load, this.#draw] = [restMs, load, draw];
    this.#subject = (route) => JSON.stringify([route.seat, subject(route)]);
    panels.push(this);
  }

  redraw() {
    if (this.#last) this.#draw(this.#last);
  }

  refresh() {
    clearTimeout(this.#timer);
    const flight = this.#flight;
    if (!flight) return void this.#run(true);
    this.#again = true;
    setTimeout(() => flight.abort(), graceMs);
  }

  // #dataFor returns the last answer if it is about the same thing. That may stay on show
  // while the next is awaited, and any other must go.
  #dataFor(route) {
    return this.#last?.data && this.#subject(this.#last.route) === this.#subject(route) ? this.#last.data : undefined;
  }

  #drawWaiting() {
    const now = route();
    const data = this.#dataFor(now);
    this.#draw((this.#last = { route: now, data, slow: !data }));
  }

  async #run(asked) {
    const [flight, start, result] = [new AbortController(), performance.now(), { route: route() }];
    [this.#flight, this.#again] = [flight, false];
    const slow = asked && setTimeout(() => this.#drawWaiting(), 2 * graceMs);
    try {
      result.data = await this.#load(result.route, flight.signal);
    } catch (error) {
      result.error = error;
    }
    clearTimeout(slow);
    this.#flight = null;
    if (this.#again) this.#run(true);
    else if (!document.hidden && game.status?.live !== false) {
      const took = performance.now() - start;
      this.#timer = setTimeout(() => this.#run(false), result.error ? 1000 : Math.max(this.#restMs, 4 * took));
    }
    // While the game is away, what it last said is worth more than an error.
    const keep = result.error?.lost && this.#dataFor(result.route) && this !== panels[0];
    if (flight.signal.aborted) return;
    if (keep) this.#drawWaiting();
    else this.#draw((this.#last = result));
  }
}

export function refreshAll() {
  for (const panel of panels) panel.refresh();
}

export function redrawAll() {
  for (const panel of panels) panel.redraw();
}
