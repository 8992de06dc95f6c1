"""Every address. Each needs a sign-in unless it is in `public`, or in the API, which checks tokens itself."""

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.db import connection
from django.http import HttpRequest, JsonResponse
from django.urls import include, path, re_path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView
from rest_framework.routers import SimpleRouter

from lims.bench import agent_api
from lims.bench import api as bench_api
from lims.bench import views as bench
from lims.captures import api as captures_api
from lims.captures import assigning, inbox
from lims.captures import views as captures
from lims.desk import api as desk_api
from lims.desk import views as desk
from lims.equipment import views as equipment
from lims.lab import api as lab_api
from lims.lab import views as lab
from lims.methods import api as methods_api
from lims.methods import views as methods
from lims.panels import api as panels_api
from lims.panels import views as panels
from lims.reports import api as reports_api
from lims.reports import views as reports
from lims.review import api as review_api
from lims.review import views as review
from lims.samples import api as samples_api
from lims.samples import views as samples
from lims.testing import api as testing_api
from lims.testing import views as testing


@login_not_required
def health(request: HttpRequest) -> JsonResponse:
    connection.ensure_connection()
    return JsonResponse({"status": "ok"})


public = [
    path("healthz", health),
    path("sign-in/", lab.SignIn.as_view(), name="sign-in"),
    path("set-up/<code>/", lab.set_up, name="set-up"),
    path("password/<code>/", lab.choose_password, name="choose-password"),
    path("api/v1/schema/", SpectacularAPIView.as_view(), name="schema"),
    path("api/v1/", SpectacularSwaggerSplitView.as_view(template_name="pages/api.html"), name="api"),
]

pages = [
    path("", desk.queue, name="queue"),
    path("search/", desk.search, name="search"),
    path("history/<kind>/<int:pk>/", desk.history),
    path("requests/", desk.requests, name="requests"),
    path("requests/new/", desk.register, name="register"),
    path("requests/<int:pk>/", desk.request, name="request"),
    path("requests/<int:pk>/edit/", samples.edit_request, name="edit-request"),
    path("requests/<int:pk>/samples/", desk.register, name="add-samples"),
    path("requests/<int:pk>/report/", reports.issue, name="issue"),
    path("requests/<int:pk>/draft.pdf", reports.draft, name="draft"),
    path("clients/<int:pk>/", desk.client, name="client"),
    path("clients/<int:pk>/edit/", samples.edit_client, name="edit-client"),
    path("samples/", desk.samples, name="samples"),
    path("samples/<int:pk>/", desk.sample, name="sample"),
    path("samples/<int:pk>/edit/", samples.edit_sample, name="edit-sample"),
    path("samples/<int:pk>/fabric/", samples.edit_fabric, name="edit-fabric"),
    path("samples/<int:pk>/order/", testing.order, name="order"),
    path("samples/<int:pk>/colour/", assigning.assign_to_sample, name="shade"),
    path("samples/<int:pk>/reflectance.svg", captures.shade_plot, name="shade-plot"),
    path("samples/<int:pk>/export.<extension>", captures.export_sample, name="export-sample"),
    path("tests/<int:pk>/", testing.worksheet, name="test"),
    path("tests/<int:pk>/spectra/", assigning.assign_to_test, name="assign"),
    path("tests/<int:pk>/reflectance.svg", captures.test_plot, name="test-plot"),
    path("tests/<int:pk>/capture/", bench.choose_instrument, name="choose-instrument"),
    path("tests/<int:pk>/capture/<int:instrument>/", bench.capturing, name="capturing"),
    path("tests/<int:pk>/capture/<int:instrument>/<slot>/clear/", bench.clear, name="clear-slot"),
    path("tests/<int:pk>/count/", testing.correct_count, name="correct-count"),
    path("tests/<int:pk>/cancel/", testing.cancel, name="cancel"),
    path("tests/<int:pk>/stand-down/", testing.stand_down, name="stand-down"),
    path("tests/<int:pk>/jobs/<int:job>/retry/", testing.retry_job, name="retry"),
    path("tests/<int:pk>/close-panel/", panels.close_early, name="close-panel"),
    path("tests/<int:pk>/review/", review.review, name="review"),
    path("tests/<int:pk>/send-back/", review.send_back, name="send-back"),
    path("panels/<int:pk>/", panels.ballot, name="ballot"),
    path("captures/<int:pk>/", captures.capture, name="capture"),
    path("captures/<int:pk>/file", captures.original, name="original"),
    path("captures/<int:pk>/preview", captures.preview, name="preview"),
    path("captures/<int:pk>/export.<extension>", captures.export_capture, name="export-capture"),
    path("captures/<int:pk>/viewing/", captures.confirm_viewing, name="viewing"),
    path("captures/<int:pk>/read-again/", captures.read_again, name="read-again"),
    path("captures/<int:pk>/dismiss/", inbox.dismiss, name="dismiss"),
    path("captures/<int:pk>/columns/", inbox.map_columns, name="map-columns"),
    path("captures/<int:pk>/place/", inbox.place_capture, name="place-capture"),
    path("inbox/", inbox.inbox, name="inbox"),
    path("layouts/<int:pk>/forget/", inbox.forget_layout, name="forget-layout"),
    path("equipment/", bench.equipment_list, name="equipment-list"),
    path("equipment/new/", equipment.add, name="add-equipment"),
    path("equipment/tenter.pem", equipment.certificate, name="certificate"),
    path("equipment/<int:pk>/", bench.equipment, name="equipment"),
    path("equipment/<int:pk>/edit/", equipment.edit, name="edit-equipment"),
    path("equipment/<int:pk>/check/", equipment.check, name="check"),
    path("equipment/<int:pk>/token/", equipment.token, name="agent-token"),
    path("equipment/<int:pk>/order/", bench.order, name="instrument-order"),
    path("equipment/<int:pk>/checks.svg", equipment.control_chart, name="control-chart"),
    path("equipment/<int:pk>/climate.svg", equipment.climate_plot, name="climate-plot"),
    path("checks/<int:pk>/", bench.affected, name="affected"),
    path("spectra/<int:pk>/place/", inbox.place_spectrum, name="place-spectrum"),
    path("spectra/<int:pk>/geometry/", captures.confirm_specular, name="geometry"),
    path("reports/", reports.reports, name="reports"),
    path("reports/<int:pk>/", reports.report, name="report"),
    path("reports/<int:pk>/report.pdf", reports.pdf, name="pdf"),
    path("methods/", methods.methods, name="methods"),
    path("methods/<int:pk>/", methods.method, name="method"),
    path("lab/", lab.lab, name="lab"),
    path("lab/logo.png", lab.logo, name="logo"),
    path("people/", lab.users, name="users"),
    path("people/new/", lab.add_user, name="add-user"),
    path("people/<int:pk>/", lab.user, name="user"),
    path("people/<int:pk>/link/", lab.password_link, name="password-link"),
    path("account/", lab.account, name="account"),
    path("account/password/", lab.change_password, name="change-password"),
    path("tokens/<int:pk>/revoke/", lab.revoke_token, name="revoke-token"),
    path("sign-out/", login_not_required(LogoutView.as_view()), name="sign-out"),
]

router = SimpleRouter()
router.register("captures", captures_api.Captures)
router.register("clients", samples_api.Clients)
router.register("equipment", bench_api.EquipmentView)
router.register("layouts", captures_api.Layouts)
router.register("fabrics", samples_api.Fabrics)
router.register("methods", methods_api.Methods)
router.register("reports", reports_api.Reports)
router.register("requests", desk_api.Requests)
router.register("samples", desk_api.Samples)
router.register("tests", testing_api.Tests)
router.register("tokens", lab_api.Tokens)
router.register("users", lab_api.Users)

api = [
    *router.urls,
    *testing_api.steps,
    *captures_api.steps,
    *panels_api.steps,
    *review_api.steps,
    path("history/<kind>/<int:pk>/", desk_api.History.as_view()),
    path("checks/<int:pk>/affected/", bench_api.Affected.as_view()),
    path("tests/<int:pk>/slots/", bench_api.Slots.as_view()),
    path("lab/", lab_api.LabView.as_view()),
    path("lab/logo/", lab_api.LogoView.as_view()),
    path("passwords/", lab_api.Passwords.as_view()),
    path("spectra/<int:pk>/geometry/", captures_api.Geometry.as_view()),
]

for_agents = [
    path("poll/", agent_api.Poll.as_view()),
    path("commands/<int:pk>/", agent_api.Answer.as_view()),
    re_path(r"^captures/(?P<key>[A-Za-z0-9]{1,64})/$", agent_api.Deliver.as_view()),
]

urlpatterns = [*public, *pages, path("api/v1/bench/", include(for_agents)), path("api/v1/", include(api))]

handler400 = "lims.pages.errors.bad_request"
handler404 = "lims.pages.errors.not_found"
handler500 = "lims.pages.errors.server_error"
