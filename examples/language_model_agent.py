"""A language model that plays text games, with cogagent's map and priors in its prompt.

It talks to any server with OpenAI's chat API, such as llama.cpp's, Ollama or vLLM:

    cogagent play examples/language_model_agent.py zork1 policy.options.model=llama3.2

Set policy.options.url for another server, and LLM_API_KEY if it wants a key.
"""

import json
import os
from urllib.request import Request, urlopen

RULES = (
    "You are playing a text adventure. Raise your score. Answer with one short command and nothing else. "
    "To walk to a room on the map, answer go_to(ROOM)."
)
TURNS_SHOWN = 8


class LanguageModelAgent:
    wants_knowledge = True

    def __init__(self, model="llama3.2", url="http://localhost:11434/v1"):
        self.model, self.url = model, url

    def act(self, obs, reward, done, infos):
        messages = [{"role": "system", "content": RULES}]
        for seen, command in infos["history"][-TURNS_SHOWN:]:
            messages += [{"role": "user", "content": seen}, {"role": "assistant", "content": command}]
        possible = ", ".join(infos["admissible_commands"])
        parts = [infos["graph"], infos["priors"], possible and f"Possible: {possible}", f"Score: {reward}", obs]
        messages.append({"role": "user", "content": "\n\n".join(filter(None, parts))})
        reply = self.complete(messages)
        text = reply["choices"][0]["message"]["content"] or ""
        return text.strip().partition("\n")[0].strip('> `".'), reply.get("usage")

    def complete(self, messages):
        body = json.dumps({"model": self.model, "messages": messages, "max_tokens": 24}).encode()
        request = Request(f"{self.url}/chat/completions", body, {"Content-Type": "application/json"})
        if key := os.environ.get("LLM_API_KEY"):
            request.add_unredirected_header("Authorization", f"Bearer {key}")
        with urlopen(request, timeout=300) as response:
            return json.load(response)
