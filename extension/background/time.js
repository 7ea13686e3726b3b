// Waiting.

/** @param {number} milliseconds */
export function sleep(milliseconds) {
  return /** @type {Promise<void>} */ (new Promise((resolve) => setTimeout(resolve, milliseconds)));
}

/**
 * @template T
 * @param {Promise<T>} promise
 * @param {number} seconds
 * @param {() => Error} failure
 * @returns {Promise<T>}
 */
export function withTimeout(promise, seconds, failure) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(failure()), seconds * 1000);
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/**
 * The function that is returned puts `action` off until it has not been called for a while.
 *
 * @param {number} milliseconds
 * @param {() => unknown} action
 */
export function whenQuiet(milliseconds, action) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  };
}

/**
 * Asks until the answer is good enough, or the tries have run out.
 *
 * @template T
 * @param {() => Promise<T> | T} ask
 * @param {(answer: T) => boolean} isEnough
 * @param {{tries: number, pauseMs: number}} patience
 * @returns {Promise<T>} The last answer.
 */
export async function askUntil(ask, isEnough, { tries, pauseMs }) {
  for (let tried = 1; ; tried++) {
    const answer = await ask();
    if (isEnough(answer) || tried === tries) {
      return answer;
    }
    await sleep(pauseMs);
  }
}

/**
 * Waits. It gives false as soon as another wait begins under the same name.
 *
 * @param {string} name
 * @param {number} milliseconds
 * @returns {Promise<boolean>}
 */
export function outlasts(name, milliseconds) {
  return navigator.locks
    .request(name, { steal: true }, () => sleep(milliseconds))
    .then(
      () => true,
      () => false,
    );
}

/**
 * Work under one name is done in the order in which it was asked for, whether or not the earlier work fails.
 *
 * @template T
 * @param {string} name
 * @param {() => Promise<T> | T} work
 * @returns {Promise<T>}
 */
export async function inTurn(name, work) {
  return await navigator.locks.request(name, work);
}

/**
 * Work is dropped if other work under its name has not ended.
 *
 * @param {string} name
 * @param {() => Promise<unknown>} work
 */
export function unlessBusy(name, work) {
  return navigator.locks.request(name, { ifAvailable: true }, (lock) => lock && work());
}

/** @param {string} name Resolves when all work that has been asked for under it is done. */
export function turnsTaken(name) {
  return inTurn(name, () => {});
}
