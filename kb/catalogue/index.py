"""The catalogue in memory, ready to be searched. It never changes: an import makes a new one."""

from collections.abc import Iterable

from kb.catalogue.product import Product


class Catalogue:
    def __init__(self, products: Iterable[Product], currency: str = "CNY", version: int = 0) -> None:
        self.products = tuple(products)
        self.currency = currency
        self.version = version
        self._places = {product.id: place for place, product in enumerate(self.products)}

    def __len__(self) -> int:
        return len(self.products)

    def get(self, product_id: str) -> Product | None:
        place = self._places.get(product_id)
        return None if place is None else self.products[place]

    def search(self, words: str, limit: int = 20) -> list[Product]:
        """For staff: by id, name, category or description, best first, sold out or not."""
        wanted = words.casefold().split()
        texts = (
            (each, f"{each.id} {each.name} {each.category} {each.description}".casefold()) for each in self.products
        )
        return [product for product, text in texts if all(word in text for word in wanted)][:limit]
