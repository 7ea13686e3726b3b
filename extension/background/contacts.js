// Tells the host who is in the user's address books.

import { request } from "./host.js";
import { memory } from "./memory.js";

// Thunderbird fills this book by itself, and marks it by nothing but its name.
const COLLECTED = /collected|gesammelte/i;
const PAUSE_MS = 5000;

let timer = 0;

export function followAddressBook() {
  const { onCreated, onUpdated, onDeleted } = messenger.addressBooks.contacts;
  for (const event of [onCreated, onUpdated, onDeleted]) {
    event.addListener(() => {
      clearTimeout(timer);
      // If the host is away, it is told when it is back.
      timer = setTimeout(() => memory.learning === "stopped" || shareAddressBook().catch(() => {}), PAUSE_MS);
    });
  }
}

export async function shareAddressBook() {
  const addresses = [];
  // Listing a remote book would ask its server.
  for (const book of (await messenger.addressBooks.list()).filter(
    ({ remote, name }) => !remote && !COLLECTED.test(name),
  )) {
    for (const { vCard } of await messenger.addressBooks.contacts.list(book.id).catch(() => [])) {
      const lines = vCard.replace(/\r?\n[ \t]/g, "").matchAll(/^(?:\w+\.)?EMAIL[^:\n]*:(\S{1,254})/gim);
      addresses.push(...[...lines].map(([, address]) => address.toWellFormed()));
    }
  }
  await request("set_address_book", { addresses });
}
