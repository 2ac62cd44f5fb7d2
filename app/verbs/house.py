"""`rule`, with nothing to change."""

from wyrdlog.app.client import Client
from wyrdlog.app.parsing.forms import ReadRequest
from wyrdlog.app.reply import Reply
from wyrdlog.app.text.line import Line
from wyrdlog.rules.common.house import house_rules


class Rules(ReadRequest):
    def run(self, client: Client) -> Reply:
        known, lines = house_rules(), []
        rules = {key: rule.under(client.campaign.state.rules) for key, rule in known.items()}
        for key, value in rules.items():
            others = " or ".join(other for other in known[key].values if other != value)
            lines.append(Line(f"{known[key].meaning} (or {others}).", lead=f"{key}={value}".ljust(28)))
        return Reply.of({"rules": rules}, *lines)
