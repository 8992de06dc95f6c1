import secrets

from django import forms, template
from django.template.backends.utils import csrf_input
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from lims.receipts.middleware import FORM_FIELD

register = template.Library()


@register.simple_tag(takes_context=True)
def write_tokens(context: template.RequestContext) -> SafeString:
    """What every form that writes carries: proof of its origin, and a key that makes it count once."""
    once = format_html('<input type="hidden" name="{}" value="{}">', FORM_FIELD, secrets.token_urlsafe(12))
    return csrf_input(context.request) + once


@register.simple_tag
def swatch(colour: str, size: str = "") -> SafeString:
    if not colour:
        return format_html('<span class="swatch unmeasured {}" title="Colour not measured"></span>', size)
    return format_html(
        '<svg class="swatch {}" aria-hidden="true"><rect width="100%" height="100%" fill="{}"/></svg>',
        size,
        colour,
    )


@register.simple_tag
def status(kind: str, label: str) -> SafeString:
    return format_html('<span class="status {}">{}</span>', kind, label)


@register.simple_tag(takes_context=True)
def nav_link(context: template.RequestContext, name: str, label: str) -> SafeString:
    url, here = reverse(name), context.request.path
    current = here == url or (url != "/" and here.startswith(url))
    return format_html('<a href="{}" aria-current="{}">{}</a>', url, "page" if current else "false", label)


@register.simple_tag(takes_context=True)
def polling(context: template.RequestContext, urgent: object = False, calm: str = "2s") -> SafeString:
    """The attributes of a region that replaces itself when the lab changes. See `lims.jobs.live`."""
    request = context.request
    query = request.GET.copy()
    query["since"] = request.stamp  # type: ignore[attr-defined]
    return format_html(
        'id="live" hx-get="{}?{}" hx-trigger="{}" hx-swap="outerHTML" hx-sync="this:drop"',
        request.path,
        query.urlencode(),
        "load delay:30ms, every 100ms" if urgent else f"every {calm}",
    )


@register.filter
def bound_field(form: forms.BaseForm, name: str) -> forms.BoundField:
    return form[name]


@register.filter
def fixed(number: float, places: int = 2) -> str:
    """With a true minus sign, and never −0.00."""
    return f"{number:z.{places}f}".replace("-", "−")
