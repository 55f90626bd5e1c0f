"""The channels that Kefu has."""

from typing import Any

from bot.channels.adapter import Adapter
from bot.channels.email.adapter import EmailChannel
from bot.channels.wechat.accounts import MiniProgram, OfficialAccount
from bot.channels.wechat.kf import WeChatKf

ADAPTERS: tuple[type[Adapter[Any]], ...] = (OfficialAccount, MiniProgram, WeChatKf, EmailChannel)
