from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from lims.lab.models import Role
from lims.lab.requests import SignedIn
from lims.pages.forms import ReasonForm
from lims.panels import services
from lims.panels.forms import BallotForm
from lims.panels.queries import lines_to_grade, waiting_for
from lims.refusals import Conflict
from lims.testing.models import Panel
from lims.testing.queries import sheet_for, tests
from lims.testing.views import step_page


def ballot(request: SignedIn, pk: int) -> HttpResponse:
    by, panel = request.user.require(Role.ASSESSOR), get_object_or_404(Panel, pk=pk)
    if panel.closed_at:
        raise Conflict("This panel has closed, so it takes no more grades.")
    sheet = sheet_for(by, tests().get(pk=panel.test_id))
    form = BallotForm(request, lines_to_grade(sheet, services.panel_open_to(by, sheet)))
    if form.is_valid():
        with form.showing_refusals():
            given = form.cleaned_data
            services.grade(by, sheet.test, form.by_cell(), given.get("reason", ""), given["seen"])
            messages.success(request, f"Your grades for {sheet.test.sample} are saved.")
            waiting = waiting_for(by)
            following = waiting.filter(pk__gt=pk).first() or waiting.first()
            return redirect("ballot", following.pk) if following else redirect("queue")
    context = {"form": form, "test": sheet.test, "waiting": waiting_for(by).exclude(pk=pk).count()}
    return render(request, "panels/ballot.html", context, status=form.status)


close_early = step_page(
    services.close_early,
    ReasonForm,
    title="Close the panel for {test}",
    button="Close the panel",
    lead="The median of the grades given so far will stand, and the report will state it as a deviation.",
)
