// The address books.

/** @param {() => void} listener */
export function onContactsChanged(listener) {
  const { onCreated, onUpdated, onDeleted } = messenger.addressBooks.contacts;
  [onCreated, onUpdated, onDeleted].forEach((event) => event.addListener(listener));
}

/** Listing a remote book would ask its server. */
export async function localBooks() {
  return (await messenger.addressBooks.list()).filter(({ remote }) => !remote);
}

/** @param {string} bookId */
export async function addressesIn(bookId) {
  const contacts = await messenger.addressBooks.contacts.list(bookId).catch(() => []);
  return contacts.flatMap(({ vCard }) => {
    const lines = vCard.replace(/\r?\n[ \t]/g, "").matchAll(/^(?:\w+\.)?EMAIL[^:\n]*:(\S{1,254})/gim);
    return [...lines].map(([, address]) => address.toWellFormed());
  });
}
