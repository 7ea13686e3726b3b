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

/** @param {string} name Resolves when all work that has been asked for under it is done. */
export function turnsTaken(name) {
  return inTurn(name, () => {});
}
