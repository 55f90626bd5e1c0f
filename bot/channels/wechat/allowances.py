"""How many sends each thing that a customer does allows, and for how long."""

from bot.channels.adapter import Allowance

AFTER_MESSAGE = Allowance(5, 48 * 3600)
# In an Official Account: a follow, a scan, or a click on a menu.
AFTER_CLICK = Allowance(3, 60)
# In a Mini Program.
AFTER_ENTERING = Allowance(2, 60)
