"""Pages that correct a record. The pages that show one span several apps, and are in `lims.desk`."""

from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect

from lims.lab.requests import SignedIn
from lims.pages.forms import EditForm, form_page
from lims.samples import services
from lims.samples.forms import RequestForm
from lims.samples.models import Client, Fabric, Request, Sample


def edit_client(request: SignedIn, pk: int) -> HttpResponse:
    client = get_object_or_404(Client, pk=pk)
    return _edit(request, client, back=client)


def edit_sample(request: SignedIn, pk: int) -> HttpResponse:
    sample = get_object_or_404(Sample, pk=pk)
    return _edit(request, sample, back=sample)


def edit_fabric(request: SignedIn, pk: int) -> HttpResponse:
    sample = get_object_or_404(Sample, pk=pk)
    return _edit(request, sample.fabric, back=sample, lead="This changes it for all its colourways.")


def edit_request(request: SignedIn, pk: int) -> HttpResponse:
    record = get_object_or_404(Request, pk=pk)
    form = RequestForm(request, record)
    if form.is_valid():
        with form.showing_refusals(), transaction.atomic():
            client = Client(name=name) if (name := form.cleaned_data["client"]) else None
            services.change_client(request.user, record, client, **form.pick(["reason", "seen"]))
            services.correct(request.user, record, **form.edit())
            return redirect(record)
    return form_page(request, form, f"Correct {record}", "Save", back=record)


def _edit(
    request: SignedIn, record: Client | Fabric | Sample, back: Client | Sample, lead: str = ""
) -> HttpResponse:
    title = f"Correct {record}"
    form = EditForm(request, record, services.EDITABLE[type(record)])
    if form.is_valid():
        with form.showing_refusals():
            services.correct(request.user, record, **form.edit())
            return redirect(back)
    return form_page(request, form, title, "Save", back=back, lead=lead)
