from datetime import timedelta

import pytest
from django.utils import timezone

from instruments.simulators.oct import scan
from lims.bench import services
from lims.bench.queries import station
from lims.captures.models import Capture, Spectrum
from lims.captures.services import clear_slot, place
from lims.captures.slots import slots_of
from lims.equipment.services import edit_equipment, record_check
from lims.jobs.models import Job
from lims.refusals import Conflict, Refused
from lims.testing.queries import whole_sheet
from lims.testing.services import record_conditions
from tests.exports import GRADES, RUBBED, export, record
from tests.lims.bench.agent import Agent
from tests.lims.staff import cells, run_jobs

SERIES = list(RUBBED.items())[:5]  # The cloth, then each stain in the order of the cells.


@pytest.fixture
def agent(lab):
    return Agent(lab)


def arm(lab, test, agent, slot=""):
    services.arm(lab.technician, test, agent.equipment, slot)
    agent.poll()


def held(test, kind="spectrophotometer"):
    return [
        [str(each) for each in slot.held] for slot in slots_of(whole_sheet(test), kind) if slot.key != "shade"
    ]


def inbox():
    return list(Capture.objects.filter(in_inbox=True).order_by("pk"))


def test_an_armed_test_fills_cell_by_cell_and_then_lets_go(lab, test, agent):
    arm(lab, test, agent)
    for name, lightness in SERIES:
        agent.measure(name, lightness)
    extra = agent.measure("One too many", 70)

    assert [reading.text for reading in whole_sheet(test).measured] == GRADES
    assert (station(agent.equipment).arming.finished, inbox()) == (True, [extra])
    assert [tester.user for tester in test.testers.all()] == [lab.technician]


def test_the_next_cell_is_armed_only_when_this_one_has_its_captures(lab, agent):
    lab.adjust(captures_per_cell=2)
    test = lab.order()
    arm(lab, test, agent)
    for name, lightness in [("Cloth a", 95), ("Cloth b", 95.02), ("Stain a", 92.8)]:
        agent.measure(name, lightness)
    assert (held(test)[:3], whole_sheet(test).measured) == ([["Cloth a", "Cloth b"], ["Stain a"], []], [])

    agent.measure("Stain b", 92.82)
    assert [reading.text for reading in whole_sheet(test).measured] == ["4-5"]
    assert station(agent.equipment).armed.label.endswith("Dry, Weft")


def test_a_file_that_grows_gives_only_its_new_records(lab, test, agent):
    arm(lab, test, agent)
    for length in (1, 2, 2, 3):
        agent.send(export(dict(SERIES[:length])))

    assert held(test) == [["Cloth"], ["Dry warp"], ["Dry weft"], [], []]
    assert (Spectrum.objects.count(), inbox()) == (3, [])


def test_an_sci_sce_pair_is_one_capture_and_the_lab_says_which_half_counts(lab, test, agent):
    edit_equipment(lab.manager, agent.equipment, {"paired_specular": "SCE"})
    arm(lab, test, agent)
    for name, lightness in SERIES[:2]:
        agent.send((record(name, lightness + 1, "SCI") + record(name, lightness, "SCE")).encode())

    [reading] = whole_sheet(test).measured
    assert reading.provenance["tested"]["lab"][0] == pytest.approx(92.8, abs=0.001)
    assert (Spectrum.objects.count(), inbox()) == (4, [])


def test_the_standard_that_an_export_repeats_is_not_taken_for_the_specimen(lab, test, agent):
    arm(lab, test, agent, f"{cells(test)[0].pk}-tested")
    batch = record("Measured now", 95).replace("STANDARD", "BATCH").replace("STD_", "BAT_")
    capture = agent.send((record("Last year's standard", 30) + batch).encode())

    assert (held(test)[1], inbox()) == (["Measured now"], [capture])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (export({"One": 90, "Two": 80}), "holds 2 new readings"),
        (record("Torn", 80, values=12).encode(), "holds 12"),
        (record("Other way", 90, viewing="SCE").encode(), "cannot be compared"),
        (record("Silent", 90, viewing="").encode(), "does not say whether"),
        (record("Cloth, renamed", 95).encode(), "the very values of an earlier reading"),
        (b"\xff\xd8\xff\xe0 a photo", ""),
    ],
)
def test_after_any_doubt_nothing_more_lands_by_guess(lab, test, agent, content, cause):
    arm(lab, test, agent)
    agent.measure("Cloth", 95)
    doubtful, following = agent.send(content), agent.measure("Dry weft", 90.7)

    assert (held(test), inbox()) == ([["Cloth"], [], [], [], []], [doubtful, following])
    outcome = station(agent.equipment).arming.outcome
    assert outcome == doubtful.cause != ""
    assert cause in outcome


def test_a_fault_at_the_instrument_disarms_it(lab, test, agent):
    arm(lab, test, agent)
    assert agent.poll(ready=False, message="The cable is out. Plug it in.").json()["arming"] is None
    assert station(agent.equipment).arming.outcome == "The cable is out. Plug it in."


def test_what_was_measured_for_one_specimen_never_lands_on_the_next_to_be_armed(lab, test, agent):
    other = lab.order()
    arm(lab, test, agent)
    services.arm(lab.technician, other, agent.equipment)  # The agent has not heard yet.
    late, unarmed = agent.measure("Late", 95), agent.measure("Unarmed", 94, arming=None)

    assert (held(test)[0], held(other)[0], inbox()) == ([], [], [late, unarmed])
    place(lab.technician, test, f"{cells(test)[0].pk}-reference", late.spectra.get())
    assert (held(test)[0], inbox()) == (["Late"], [unarmed])


def test_an_arming_expires_but_a_capture_made_in_time_may_arrive_late(lab, test, agent, monkeypatch):
    arm(lab, test, agent)
    later = timezone.now() + timedelta(hours=2)
    monkeypatch.setattr(timezone, "now", lambda: later)
    agent.measure("Made in time", 95, age=2 * 3600 - 60)
    assert held(test)[0] == ["Made in time"]

    assert agent.measure("Made too late", 90).in_inbox


def test_a_command_names_its_cell_and_is_handed_out_once(lab, test, agent):
    services.capture(lab.technician, test, agent.equipment, f"{cells(test)[2].pk}-tested")
    assert agent.poll(idle=False).json()["command"] is None
    command = agent.poll().json()["command"]
    assert (command["specimen"]["what"], agent.poll().json()["command"]) == ("stained", None)
    with pytest.raises(Conflict, match="is busy"):
        services.capture(lab.technician, test, agent.equipment)

    agent.measure("Wet warp", 86.5, command=command["id"])
    assert (held(test)[3], station(agent.equipment).command.progress) == (["Wet warp"], ("good", "Captured."))


def test_a_command_that_no_agent_took_in_time_is_never_run(lab, test, agent, monkeypatch):
    services.capture(lab.technician, test, agent.equipment)
    later = timezone.now() + timedelta(seconds=21)
    monkeypatch.setattr(timezone, "now", lambda: later)

    with pytest.raises(Conflict, match="not connected"):
        services.capture(lab.technician, test, agent.equipment)
    assert agent.poll().json()["command"] is None
    assert "expired" in station(agent.equipment).command.progress[1]


def test_a_command_that_fails_shows_the_cause_and_gives_no_value(lab, test, agent):
    services.capture(lab.technician, test, agent.equipment)
    command = agent.poll().json()["command"]["id"]
    agent.http.post(
        f"/api/v1/bench/commands/{command}/", {"ok": False, "message": "Not calibrated. Calibrate it."}
    )

    assert station(agent.equipment).command.progress == ("bad", "Not calibrated. Calibrate it.")
    assert agent.measure("Too late", 95).in_inbox


def test_a_capture_made_while_a_check_is_overdue_or_failed_is_kept_but_gives_no_result(lab, test):
    agent = Agent(lab, check_name="Green tile", check_days=1, check_high=0.25)
    overdue = agent.measure("Overdue", 95)
    with pytest.raises(Conflict, match="is overdue"):
        services.arm(lab.technician, test, agent.equipment)
    record_check(lab.technician, agent.equipment, 0.1)
    arm(lab, test, agent)
    record_check(lab.technician, agent.equipment, 0.4)
    failed = agent.measure("Failed", 94)
    record_check(lab.technician, agent.equipment, 0.1)

    for capture, cause in [(overdue, "is overdue"), (failed, "failed its check")]:
        with pytest.raises(Refused, match=cause):
            place(lab.technician, test, f"{cells(test)[0].pk}-reference", capture.spectra.get())
    assert inbox() == [overdue, failed]


def test_clearing_a_cell_withdraws_its_grade_and_it_can_be_measured_again(lab, test, agent):
    lab.measure(test)
    slot = f"{cells(test)[0].pk}-tested"
    clear_slot(lab.technician, test, "spectrophotometer", slot, "It moved")
    assert len(whole_sheet(test).measured) == 3

    arm(lab, test, agent)
    agent.measure("Again", 86.5)
    assert whole_sheet(test).measured[0].text == "3"


def test_two_weighings_give_the_pick_up_even_if_a_mass_was_seen_before(lab):
    balance = Agent(lab, "balance")
    for test in lab.register("Navy", "Red"):
        arm(lab, test, balance)
        for reply in (b"S S     0.2500 g\r\n", b"S S   495.0 mg\r\n"):
            balance.send(reply)
        test.refresh_from_db()
        assert (test.conditions["wet_cloth_mass"], test.conditions["pick_up"]) == (0.495, 98)


def test_a_simulated_scan_stays_out_of_a_real_sample_whatever_the_agent_says(lab, test):
    scanner = Agent(lab, "oct")
    arm(lab, test, scanner)
    capture = scanner.send(scan(1), name="scan.dcm", simulated=False)
    assert (capture.simulated, "cannot be used for a real sample" in capture.cause) == (True, True)


def test_a_jpeg_named_nef_is_refused_by_cause(lab, test):
    camera = Agent(lab, "camera")
    services.capture(lab.technician, test, camera.equipment)
    camera.poll()
    capture = camera.send(b"\xff\xd8\xff\xe0\x00\x10JFIF" + bytes(500), name="DSC_0001.NEF")

    assert (capture.state, held(test, "camera")[0]) == ("refused", [])
    assert "JPEG" in station(camera.equipment).command.outcome


def test_a_capture_does_not_overtake_an_earlier_one_that_is_still_unread(lab, test, agent):
    arm(lab, test, agent)
    agent.put(export({"Cloth": 95}))
    Job.objects.update(due_at=timezone.now() + timedelta(minutes=1))  # As after a crash of its worker.
    agent.measure("Dry warp", 92.8)
    Job.objects.update(due_at=timezone.now())
    run_jobs()

    assert (held(test)[:2], len(inbox())) == ([[], []], 2)


def test_a_standard_with_a_batch_does_not_land_on_a_reference(lab, test, agent):
    arm(lab, test, agent)
    batch = record("Stain", 90).replace("STANDARD", "BATCH").replace("STD_", "BAT_")
    assert "holds 2 new readings" in agent.send((record("Cloth", 95) + batch).encode()).cause


@pytest.mark.parametrize("stamp", ["none", "stopped command"])
def test_whatever_goes_astray_while_armed_ends_the_arming(lab, test, agent, stamp):
    services.capture(lab.technician, test, agent.equipment)
    command = agent.poll().json()["command"]["id"]
    services.stop(lab.technician, agent.equipment)
    services.arm(lab.technician, test, agent.equipment)
    assert (agent.poll(idle=False).json()["stopped"], station(agent.equipment).listening) == (command, False)

    astray = agent.measure("Cloth", 95, arming=None, command=None if stamp == "none" else command)
    assert (inbox(), astray.cause != "") == ([astray], True)
    assert agent.measure("Dry warp", 92.8).in_inbox


def test_a_capture_does_not_revive_an_arming_that_expired(lab, test, agent, monkeypatch):
    arm(lab, test, agent)
    tomorrow = timezone.now() + timedelta(days=1)
    monkeypatch.setattr(timezone, "now", lambda: tomorrow)
    agent.poll()
    services.capture(lab.technician, test, agent.equipment)
    agent.poll()
    agent.measure("Cloth", 95)

    assert (held(test)[0], station(agent.equipment).armed) == (["Cloth"], None)


def test_a_reading_is_known_by_its_own_time_whenever_and_however_it_is_exported(
    lab, test, agent, monkeypatch
):
    def timed(name, lightness, at):
        return f"{record(name, lightness)}STD_DATETIME={at.timestamp():.0f}\n".encode()

    agent.measure("First of the day", 50)
    morning, noon = (timezone.now() + timedelta(hours=hours) for hours in (1, 4))
    monkeypatch.setattr(timezone, "now", lambda: noon)
    agent.poll()
    arm(lab, test, agent)
    for name in ("Clth", "Cloth"):
        agent.send(timed(name, 95, noon), name=f"{name}.qtx")

    assert held(test)[:2] == [["Clth"], []]
    assert "measured before it was asked for" in agent.send(timed("Old", 90, morning)).cause


def test_a_placed_reading_is_not_placed_again_from_an_upload_or_as_a_reference(lab, test, agent):
    arm(lab, test, agent, f"{cells(test)[0].pk}-tested")
    agent.measure("Dry warp", 92.8)
    copy, other = lab.upload()["Dry warp"], lab.order()
    for side in ("tested", "reference"):
        with pytest.raises(Refused, match="already the stained cloth"):
            place(lab.technician, other, f"{cells(other)[0].pk}-{side}", copy)


def test_neither_an_empty_pan_nor_a_weighing_over_a_typed_mass_lands(lab, test):
    balance = Agent(lab, "balance")
    arm(lab, test, balance)
    assert "Put the cloth on the pan" in balance.send(b"S S 0.0000 g\r\n").cause

    record_conditions(lab.technician, test, {"cloth_mass": "0.3"})
    with pytest.raises(Conflict, match="has all its captures"):
        services.capture(lab.technician, test, balance.equipment, "cloth_mass")
