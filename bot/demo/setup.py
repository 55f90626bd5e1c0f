"""What `--demo` adds: a fictional shop, its FAQ and goods, an admin, and some history."""

from importlib.resources import as_file, files

from pydantic import SecretStr

from bot.knowledge.store import current_version
from bot.settings import Settings
from bot.settings.secrets import kept_secret
from bot.staff.accounts import add_account
from bot.staff.passwords import hash_password, password_matches
from bot.store import staff
from bot.store.database import Database
from bot.texts import catalogue, text
from bot.wire.staff import NewStaff, StaffRole

ADMIN = "admin"
PATH = "/demo/"


def demo_settings(settings: Settings, address: str) -> Settings:
    """Point the shop at the demo's, unless a real one is set."""
    secret = SecretStr(kept_secret(settings.data, "demo-shop"))
    shop = settings.shop.model_copy(update={"base_url": f"{address}{PATH}api", "secret": secret, "coupons": True})
    suggestions = {language: catalogue(language)["demo_suggestions"].split("|") for language in ("zh", "en")}
    changes = {
        "shop": settings.shop if settings.shop.enabled else shop,
        "identity_secret": settings.identity_secret or SecretStr(kept_secret(settings.data, "identity")),
        "widget": settings.widget.model_copy(update={"suggestions": settings.widget.suggestions or suggestions}),
    }
    return settings.model_copy(update=changes)


def demo_admin(db: Database, settings: Settings) -> str | None:
    """The admin's password, for as long as nobody has changed it."""
    password = kept_secret(settings.data, "demo-admin", size=9)
    credentials = db.read_now(staff.credentials, ADMIN)
    if credentials:
        return password if password_matches(credentials[1], password) else None
    shown_as = text(settings.language, "demo_admin")
    admin = NewStaff(name=ADMIN, password=password, role=StaffRole.ADMIN, display_name=shown_as)
    db.write_now(add_account, admin, hash_password(password))
    return password


def import_demo_goods(db: Database, settings: Settings) -> None:
    """Only into a store that has never had an FAQ or a catalogue, so call it before `import_demo_faq`."""
    from bot.catalogue import edits, store
    from bot.demo.goods import sheet
    from bot.wire.products import ProductImport

    if not (db.read_now(current_version) or db.read_now(store.current_version) or settings.shop.enabled):
        edits.import_file(db, sheet(settings.language), ProductImport(name="goods.csv"), "demo", settings.language)


def import_demo_faq(db: Database, settings: Settings) -> None:
    """Only into an empty knowledge base, so that it never mixes with a real shop's answers."""
    from bot.demo.history.generate import owe_history
    from bot.knowledge.importing import import_files

    if db.read_now(current_version) == 0:
        with as_file(files("bot.demo") / "faq.csv") as path:
            import_files(db, [path], author="demo")
        if not (settings.shop.enabled or settings.tools or settings.flow.plugins):
            db.write_now(owe_history)
