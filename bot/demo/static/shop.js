const REFRESH_MS = 1500;
const SIGNED_IN = "kefu-demo-customer";

const $ = (selector, root = document) => root.querySelector(selector);
const query = new URLSearchParams(location.search);
const lang = document.documentElement.lang === "en" ? "en" : "zh";
const text = await (await fetch(`static/${lang}.json`)).json();
// Like a shop's cookie, and unlike the address, storage does not go back when the browser does.
if (query.has("as")) sessionStorage.setItem(SIGNED_IN, query.get("as"));
query.delete("as");
history.replaceState(null, "", location.pathname + (query.size ? `?${query}` : "") + location.hash);
let customer = signedIn();
let shown = new Map();

function signedIn() {
  const who = sessionStorage.getItem(SIGNED_IN);
  return Object.hasOwn(text.customers, who) ? who : "";
}

function translate(root) {
  for (const node of root.querySelectorAll("[data-text]")) node.textContent = text.page[node.dataset.text];
}

function listItem(words) {
  return Object.assign(document.createElement("li"), { textContent: words });
}

function promptItem(words) {
  const item = listItem("");
  const button = item.appendChild(document.createElement("button"));
  button.textContent = words;
  button.addEventListener("click", () => Kefu.ask(words));
  return item;
}

function card(template, product, slots) {
  const node = $(template).content.firstElementChild.cloneNode(true);
  translate(node);
  $("use", node).setAttribute("href", `static/wares.svg#${product}`);
  for (const slot of node.querySelectorAll("[data-slot]")) slot.textContent = slots[slot.dataset.slot] ?? "";
  return node;
}

function orderCard(order) {
  const { tracking } = order;
  const node = card("#order", order.product, {
    ...order,
    state: text.states[order.state],
    price: `¥${order.amount}`,
    carrier: tracking?.carrier,
    parcel: tracking && `${tracking.number}\n${tracking.events[0].text}`,
  });
  Object.assign(node.dataset, { order: order.id, state: order.state });
  const changes = order.changes.map(({ action, amount }) => text.changes[action] + (amount ? ` ¥${amount}` : ""));
  $(".changes", node).append(...changes.map(listItem));
  $("button", node).addEventListener("click", () => {
    Kefu.setContext({ orderId: order.id });
    Kefu.open();
  });
  return node;
}

function showOrders(orders) {
  const before = shown;
  shown = new Map(orders.map((order) => [order.id, JSON.stringify(order)]));
  if ([...shown.values()].join() === [...before.values()].join()) return;
  const cards = orders.map((order) => {
    const node = orderCard(order);
    node.classList.toggle("changed", before.has(order.id) && before.get(order.id) !== shown.get(order.id));
    return node;
  });
  $("#order-list").replaceChildren(...cards);
}

function showWares(wares) {
  const cards = wares.map((ware) =>
    Object.assign(card("#ware", ware.id, ware), { href: `goods/${ware.id}?lang=${lang}` }),
  );
  $("#wares").replaceChildren(...cards);
}

function showHint(key) {
  if ($("#hint").textContent !== text.page[key]) $("#hint").textContent = text.page[key];
}

async function refresh() {
  const asked = customer;
  try {
    const state = await (await fetch(`state?${new URLSearchParams({ lang, customer })}`)).json();
    if (asked !== customer) return;
    showOrders(state.orders);
    if (!$(".ware")) showWares(state.wares);
    showHint(customer ? "signed_in" : "guest");
  } catch {
    showHint("offline");
  }
}

function showCustomer() {
  $("#as-guest").hidden = Boolean(customer);
  $("#as-customer").hidden = !customer;
  $("#customer").textContent = text.customers[customer] ?? "";
  return refresh();
}

// A shop's server signs who its customer is, and its page hands that to the widget.
async function identify(who) {
  const { identity } = await (await fetch(`sign-in/${who}?lang=${lang}`, { method: "POST" })).json();
  Kefu.identify(identity);
}

translate(document);
$("#prompts").append(...text.prompts.map(promptItem));
$("#ask").addEventListener("click", () => Kefu.open());
$("#reset").addEventListener("click", () => fetch("reset", { method: "POST" }).then(refresh));
$("#language").addEventListener("click", () => {
  query.set("lang", lang === "zh" ? "en" : "zh");
  location.search = query;
});
for (const button of document.querySelectorAll("[data-customer]")) {
  button.addEventListener("click", async () => {
    const who = button.dataset.customer;
    Kefu.setContext({});
    if (who) await identify(who);
    else Kefu.logout();
    customer = who;
    sessionStorage.setItem(SIGNED_IN, who);
    await showCustomer();
  });
}
// Back can bring a page as it was left, with a customer who has since signed out.
addEventListener("pageshow", () => customer === signedIn() || location.reload());
setInterval(() => document.hidden || refresh(), REFRESH_MS);
await Promise.all([showCustomer(), customer && identify(customer)]);
