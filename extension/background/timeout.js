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
