"""Six fictional shops' goods, model-written, behind the graph's port."""

from functools import cache
from pathlib import Path

from graph.shop import ShopUnavailable
from kb.catalogue.index import Catalogue
from kb.files.products.read import read_products
from kb.files.products.reading import ProductReading

HERE = Path(__file__).parent


@cache
def catalogue(name):
    products = read_products(f"{name}.csv", (HERE / f"{name}.csv").read_bytes(), (), ProductReading())
    return Catalogue(products, "USD" if name == "outdoor" else "CNY")


class Stocked:
    """`live` is what the shop quotes, or an error for a shop that is down."""

    def __init__(self, name, live=None):
        self.catalogue, self.live = catalogue(name), live

    async def quotes(self, product_ids):
        if isinstance(self.live, ShopUnavailable):
            raise self.live
        return self.live and {each: self.live[each] for each in product_ids if each in self.live}
