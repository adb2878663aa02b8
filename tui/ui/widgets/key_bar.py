"""The line of keys that apply right now."""

from rich.text import Text

from tui.ui.widgets.line import Lines, pressing

_ALWAYS = ("app.help", "app.quit", "dialog.cancel")


class KeyBar(Lines):
    def __init__(self) -> None:
        super().__init__(self._keys)

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda screen: self.update())

    def _keys(self, width: int) -> list[Text]:
        hints: dict[str, Text] = {}
        for _, binding, enabled, _ in self.screen.active_bindings.values():
            if binding.id and binding.show and enabled and binding.id not in hints:
                key = self.app.get_key_display(binding)
                hints[binding.id] = Text.assemble(" ", (key, "key"), f" {binding.description} ")
                hints[binding.id].stylize(pressing(binding.key))
        last = Text().join(hints.pop(name) for name in _ALWAYS if name in hints)
        line = Text()
        for _, hint in sorted(hints.items(), key=lambda item: item[0].startswith("list.order")):
            if line.cell_len + hint.cell_len + last.cell_len <= width:
                line += hint
        return [line + last]
