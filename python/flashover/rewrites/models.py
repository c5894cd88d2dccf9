"""Asks a model at the endpoint that the user has named, through its maker's SDK."""

import importlib
import os
from typing import Any, NamedTuple

from flashover.insight.native import InsightError

KEY_VARIABLES = {"openai": "OPENAI_API_KEY", "anthropic": "ANTHROPIC_API_KEY"}

# The SDKs wait and retry after a time-out, a rate limit or a server's error.
_RETRIES = 3


class Reply(NamedTuple):
    text: str
    tokens: int


class ModelError(InsightError):
    """The endpoint gave no reply."""


class Model:
    def __init__(self, api: str, endpoint: str, name: str, key_variable: str, seconds: int) -> None:
        try:
            self._sdk = importlib.import_module(api)
        except ImportError:
            raise InsightError(f"a model needs {api}: pip install {api}") from None
        self.name, self._api = name, api
        self._key = os.environ.get(key_variable, "").strip()
        client = self._sdk.OpenAI if api == "openai" else self._sdk.Anthropic
        self._client = client(
            base_url=endpoint, api_key=self._key or "none", timeout=seconds, max_retries=_RETRIES
        )

    def ask(self, instructions: str, turns: list[str], most_tokens: int) -> Reply:
        """turns: ours and the model's, alternately."""
        roles = ("user", "assistant")
        messages = [{"role": roles[at % 2], "content": text} for at, text in enumerate(turns)]
        ask = self._ask_openai if self._api == "openai" else self._ask_anthropic
        try:
            text, tokens = ask(instructions, messages, most_tokens)
        except self._sdk.APIError as error:
            raise ModelError(self._without_key(f"the endpoint failed: {error}")[:500]) from None
        except (AttributeError, LookupError, TypeError, ValueError):
            raise ModelError(f"the endpoint does not answer as {self._api}'s does") from None
        guessed = (len(instructions) + sum(map(len, turns)) + len(text)) // 3
        return Reply(self._without_key(text), tokens or guessed)

    def _ask_openai(self, instructions: str, messages: list[Any], most: int) -> tuple[str, int]:
        answer = self._client.chat.completions.create(
            model=self.name,
            messages=[{"role": "system", "content": instructions}, *messages],
            max_completion_tokens=most,
        )
        return answer.choices[0].message.content or "", answer.usage and answer.usage.total_tokens

    def _ask_anthropic(self, instructions: str, messages: list[Any], most: int) -> tuple[str, int]:
        answer = self._client.messages.create(
            model=self.name, system=instructions, messages=messages, max_tokens=most
        )
        text = "".join(block.text for block in answer.content if block.type == "text")
        return text, answer.usage.input_tokens + answer.usage.output_tokens

    def _without_key(self, text: str) -> str:
        return text.replace(self._key, "[the key]") if self._key else text
