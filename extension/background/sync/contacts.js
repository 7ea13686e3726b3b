// Tells the host who is in the user's address books.

import { request } from "../host/port.js";
import { memory } from "../memory.js";
import { addressesIn, localBooks, onContactsChanged } from "../thunderbird/contacts.js";
import { whenQuiet } from "../time.js";

const PAUSE_MS = 5000;

export function followAddressBook() {
  // If the host is away, it is told when it is back.
  onContactsChanged(whenQuiet(PAUSE_MS, () => memory.learning === "stopped" || shareAddressBook().catch(() => {})));
}

export async function shareAddressBook() {
  const books = await localBooks();
  const { own } = await request("own_books", { names: books.map(({ name }) => name) });
  const addresses = await Promise.all(own.map((position) => addressesIn(books[position].id)));
  await request("set_address_book", { addresses: addresses.flat() });
}
