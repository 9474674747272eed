import pytest


@pytest.fixture
def listed(cli, backdate):
    backdate(10, "decision", "Retry webhooks from a queue", conversation="abc-1", tags=("Payments",))
    backdate(5, "failure", "It broke", command="make hooks", error="ECONNREFUSED", branch="other")
    backdate(2, "insight", "支払いは遅い", conversation="abc-1")
    backdate(0, "solution", "Start the queue")
    return lambda *args: [event["kind"] for event in cli("timeline", *args, "--json").json["events"]]


def test_filters(listed):
    assert listed() == ["decision", "failure", "insight", "solution"]
    assert listed("--limit", 1) == ["solution"]
    assert listed("queue") == listed("--kind", "Decisions,solution") == ["decision", "solution"]
    assert listed("retrying", "webhook") == listed("--tag", "payments") == ["decision"]
    assert listed("econnrefused") == listed("--branch", "other") == ["failure"]
    assert listed("支払い") == listed("--since", "3d", "--until", "yesterday") == ["insight"]
    assert listed("--conversation", "abc") == ["decision", "insight"]


def test_around_one_event(listed, ws):
    ids = [event.id for event in ws.timeline()]
    assert listed("--around", ids[1][:6], "--limit", 3) == ["decision", "failure", "insight"]
    assert listed("--around", ids[0], "--limit", 3) == ["decision", "failure", "insight"]
    assert listed("--around", ids[3], "--limit", 3) == ["failure", "insight", "solution"]
    assert listed("--around", ids[2], "--limit", 1) == ["insight"]
    assert ws.timeline(until=ws.timeline()[1].time)[-1].id == ids[1]


@pytest.mark.parametrize(
    ("args", "status", "cause"),
    [
        (["timeline", "--since", "soon"], 2, "not a time"),
        (["timeline", "--since", "01/02/2026"], 2, "such as 2026-03-02"),
        (["timeline", "--kind", "gossip"], 2, "decision, solution"),
        (["timeline", "--around", "ffffff"], 1, "No event"),
        (["timeline", "--limit", "0"], 2, "1 or more"),
        (["log", "summary", "x"], 2, "no kind"),
        (["log", "insight", " "], 2, "empty"),
        (["log", "insight", "<private>all</private>"], 2, "private"),
        (["log", "insight", "x" * 10_001], 2, "longer than"),
        (["log", "insight", "x", "--worked"], 2, "solution"),
        (["guard", " "], 2, "empty"),
        (["about"], 2, "one tag"),
        (["journal", "--before", "3d"], 2, "--purge"),
        (["distill", "ffff", "--apply"], 1, "No proposal"),
        (["distill", "--dismiss"], 2, "Name the proposals"),
        (["distill", "--scope", "world"], 2, "no scope"),
    ],
)
def test_bad_input_names_its_cause(cli, repo, args, status, cause):
    ran = cli(*args)
    assert ran.status == status and cause in ran.err


def test_log_prints_its_event_and_a_dry_run_keeps_none(cli, ws):
    assert '"text":"Trial"' in cli("log", "insight", "Trial", "--dry-run").out
    (event,) = cli("log", "failure", "A \x1b]0;title <private>x</private>", "--error", "boom", "--json").json[
        "events"
    ]
    assert [each.id for each in ws.timeline()] == [event["id"]]
    assert "boom" in (shown := cli("timeline").out) and "\x1b" not in shown
