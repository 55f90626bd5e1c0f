"""What an operator copies from WeChat's and WeCom's admin pages."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field, SecretStr
from pydantic_core import PydanticCustomError

from bot.channels.adapter import AdapterSettings


def _aes_key(key: SecretStr) -> SecretStr:
    if not re.fullmatch("[A-Za-z0-9+/]{43}", key.get_secret_value()):
        raise PydanticCustomError("aes_key", "an EncodingAESKey has 43 letters and digits")
    return key


_Id = Annotated[str, Field(min_length=1)]
_Secret = Annotated[SecretStr, Field(min_length=1)]
_AesKey = Annotated[SecretStr, AfterValidator(_aes_key)]
_Address = Annotated[str, Field(pattern="^https?://")]


class WeChatSettings(AdapterSettings):
    settings_only = ("api_base",)

    app_id: _Id
    secret: _Secret
    token: _Secret
    aes_key: _AesKey
    api_base: _Address = "https://api.weixin.qq.com"


class WeComSettings(AdapterSettings):
    settings_only = ("api_base",)

    corp_id: _Id
    secret: _Secret
    token: _Secret
    aes_key: _AesKey
    api_base: _Address = "https://qyapi.weixin.qq.com"
