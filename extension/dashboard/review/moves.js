// The moves of a review, one after another, and the way back. Thunderbird refuses a second move while a folder is busy.

export class Moves {
  /** @type {(() => Promise<string>)[]} Each takes one thing back, and says what it has done. */
  #undos = [];
  #queue = Promise.resolve();
  #waiting = 0;
  #stops = 0;

  get isBusy() {
    return this.#waiting > 0;
  }

  get canUndo() {
    return this.#undos.length > 0;
  }

  /**
   * @template Result
   * @param {() => Promise<Result>} work
   * @returns {Promise<Result | undefined>} Nothing if the user has stopped before its turn.
   */
  inTurn(work) {
    const stops = this.#stops;
    this.#waiting++;
    const done = this.#queue.then(() => (stops === this.#stops ? work() : undefined)).finally(() => this.#waiting--);
    this.#queue = done.then(
      () => {},
      () => {},
    );
    return done;
  }

  /** @param {() => Promise<string>} undo */
  noteUndo(undo) {
    this.#undos.push(undo);
  }

  undoLast() {
    return this.inTurn(async () => {
      const undo = this.#undos.pop();
      return undo?.().catch((error) => {
        this.#undos.push(undo);
        throw error;
      });
    });
  }

  dropWaiting() {
    this.#stops++;
  }
}
