import { deepEqual } from "node:assert/strict";
import { test } from "node:test";
import { isContact } from "../src/chat/state/contact";
import contacts from "./contacts.json";

test("the form takes the contacts that the server takes", () => {
  for (const [typed, stored] of Object.entries(contacts)) deepEqual([typed, isContact(typed)], [typed, !!stored]);
});
