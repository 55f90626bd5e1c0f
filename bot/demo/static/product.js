// With this, "how big is it?" is about the product on this page.
Kefu.setContext({ productId: document.querySelector("[data-product]").dataset.product });
document.querySelector("#ask").addEventListener("click", () => Kefu.open());

const who = sessionStorage.getItem("kefu-demo-customer");
if (who) {
  const answer = await fetch(`../sign-in/${who}?lang=${document.documentElement.lang.slice(0, 2)}`, { method: "POST" });
  if (answer.ok) Kefu.identify((await answer.json()).identity);
}
