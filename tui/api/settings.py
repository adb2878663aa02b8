"""The user's settings, and where files outside the workspace are."""

from tui.workspace.discovery import palee_config_path
from tui.workspace.settings import bad_setting, load_settings, settings_path

__all__ = ["bad_setting", "load_settings", "palee_config_path", "settings_path"]
