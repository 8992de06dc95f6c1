from collections.abc import Callable
from functools import partial

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from lims.bench import queries, services
from lims.bench.agent_api import attend
from lims.bench.models import Link
from lims.captures.doubts import affected_by
from lims.captures.queries import hidden_spectra
from lims.captures.services import clear_slot
from lims.captures.slots import slot_of, slots_of
from lims.equipment.models import MEASURING, Check, Equipment, Kind
from lims.equipment.queries import bar, in_service, last_good_before
from lims.jobs.live import live
from lims.lab.models import Role
from lims.lab.requests import SignedIn
from lims.pages.forms import ReasonForm, flashing_refusals, form_page
from lims.testing.queries import sheet_for, tests

RECENT = 8

live_at_the_bench: Callable[[Callable[..., HttpResponse]], Callable[..., HttpResponse]]
live_at_the_bench = partial(live, also=queries.unaudited_state)


@live_at_the_bench
def equipment_list(request: SignedIn) -> HttpResponse:
    links = Link.objects.in_bulk()
    rows = [
        (each, links.get(each.pk), bar(each)) for each in Equipment.objects.order_by("-in_service", "name")
    ]
    return render(request, "bench/list_live.html" if request.htmx else "bench/list.html", {"rows": rows})


def attended(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Even a poll that finds no change shows that someone is waiting on the instrument."""

    def attending(request: SignedIn, **where: int) -> HttpResponse:
        attend(where.get("instrument", where["pk"]))
        return view(request, **where)

    return attending


@attended
@live_at_the_bench
def equipment(request: SignedIn, pk: int) -> HttpResponse:
    shown = get_object_or_404(Equipment, pk=pk)
    context = {
        "equipment": shown,
        "station": queries.station(shown),
        "captures": shown.captures.order_by("-pk")[:RECENT],
        "checks": shown.checks.select_related("by").order_by("-at", "-pk")[:RECENT],
        "climate": shown.climate.order_by("at").last(),
        "measures": shown.kind in MEASURING,
    }
    return render(request, "bench/equipment_live.html" if request.htmx else "bench/equipment.html", context)


def affected(request: SignedIn, pk: int) -> HttpResponse:
    failed = get_object_or_404(Check, pk=pk, passed=False)
    context = {"check": failed, "good": last_good_before(failed), "tests": affected_by(failed)}
    return render(request, "bench/affected.html", context)


def choose_instrument(request: SignedIn, pk: int) -> HttpResponse:
    """Go to the likeliest one: a connected instrument that has something to measure."""
    sheet = sheet_for(request.user, get_object_or_404(tests(), pk=pk))
    links = Link.objects.in_bulk()
    useful = [each for each in in_service(*MEASURING) if slots_of(sheet, each.kind)]
    useful.sort(
        key=lambda each: (
            not (each.pk in links and links[each.pk].connected),
            MEASURING.index(Kind(each.kind)),
            each.pk,
        )
    )
    if not useful:
        messages.info(request, "The lab has no instrument for this test. A manager adds one under Equipment.")
        return redirect(sheet.test)
    return redirect("capturing", pk, useful[0].pk)


@attended
@live_at_the_bench
def capturing(request: SignedIn, pk: int, instrument: int) -> HttpResponse:
    by, test = request.user.require(Role.TECHNICIAN), get_object_or_404(tests(), pk=pk)
    chosen = get_object_or_404(Equipment, pk=instrument)
    if request.method == "POST":
        with flashing_refusals(request):
            if "capture" in request.POST:
                services.capture(by, test, chosen, request.POST["capture"])
            elif "arm" in request.POST:
                services.arm(by, test, chosen, request.POST["arm"])
        return redirect(request.path)
    sheet, station = sheet_for(by, test), queries.station(chosen)
    slots = slots_of(sheet, chosen.kind)
    context = {
        "test": test,
        "sheet": sheet,
        "station": station,
        "slots": slots,
        "hidden": hidden_spectra(by, [each for slot in slots if slot.side for each in slot.held]),  # type: ignore[misc]
        "instruments": in_service(*MEASURING),
        "urgent": station.expectant or sheet.computing,
    }
    return render(request, "bench/capturing_live.html" if request.htmx else "bench/capturing.html", context)


def clear(request: SignedIn, pk: int, instrument: int, slot: str) -> HttpResponse:
    test, kind = get_object_or_404(tests(), pk=pk), get_object_or_404(Equipment, pk=instrument).kind
    label, form = slot_of(sheet_for(request.user, test), kind, slot).label, ReasonForm(request)
    if form.is_valid():
        with form.showing_refusals():
            clear_slot(request.user, test, kind, slot, **form.cleaned_data)
            return redirect("capturing", pk, instrument)
    lead = f"{test}. What it holds is kept on record, and no longer counts."
    return form_page(request, form, f"Clear “{label}”", "Clear it", back=test, lead=lead)


@require_POST
def order(request: SignedIn, pk: int) -> HttpResponse:
    """A step, a stop, or a scanned label."""
    by, chosen, given = request.user, get_object_or_404(Equipment, pk=pk), request.POST
    back = (
        reverse("capturing", args=[given["test"], pk])
        if given.get("test", "").isdecimal()
        else chosen.get_absolute_url()
    )
    with flashing_refusals(request):
        if "sample" in given:
            arming = services.arm(by, queries.test_to_arm(chosen, given["sample"]), chosen)
            return redirect("capturing", arming.test_id, pk)
        if "step" in given:
            services.perform(by, chosen, given["step"])
        elif "stop" in given:
            services.stop(by, chosen)
    return redirect(back)
