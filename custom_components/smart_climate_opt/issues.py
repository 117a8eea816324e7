"""Repair notices. Each text in `translations/en.json` says what is wrong and the way out."""

from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import issue_registry as ir

from .const import DOMAIN
from .names import escaped

_FREE_TEXT = ("room", "name", "problem")


@callback
def async_set_notice(
    hass: HomeAssistant, key: str, subject: str, active: bool, **placeholders: str
) -> None:
    """Show the notice `key` about `subject` (a room's id or an entity id) while `active`.

    Repeating a call changes nothing, so callers need not remember what they have raised.
    """
    if not active:
        ir.async_delete_issue(hass, DOMAIN, f"{key}_{subject}")
        return
    ir.async_create_issue(
        hass,
        DOMAIN,
        f"{key}_{subject}",
        is_fixable=False,
        severity=ir.IssueSeverity.WARNING,
        translation_key=key,
        translation_placeholders=_with_escaped(placeholders),
    )


@callback
def async_report_once(hass: HomeAssistant, key: str, subject: str, **placeholders: str) -> None:
    """Tell of something that has happened. The notice stays until the user confirms it."""
    ir.async_create_issue(
        hass,
        DOMAIN,
        f"{key}_{subject}",
        is_fixable=True,
        is_persistent=True,
        severity=ir.IssueSeverity.WARNING,
        translation_key=key,
        translation_placeholders=_with_escaped(placeholders),
    )


@callback
def async_clear_notices(hass: HomeAssistant, *, unconfirmed_too: bool = False) -> None:
    """Drop the notices about present conditions; what still holds is raised again."""
    for (domain, issue_id), issue in list(ir.async_get(hass).issues.items()):
        if domain == DOMAIN and (unconfirmed_too or not issue.is_persistent):
            ir.async_delete_issue(hass, DOMAIN, issue_id)


def _with_escaped(placeholders: dict[str, str]) -> dict[str, str]:
    """A title is plain text and a description is Markdown, so each needs a form of its own."""
    free = (key for key in _FREE_TEXT if key in placeholders)
    return placeholders | {f"{key}_escaped": escaped(placeholders[key]) for key in free}
