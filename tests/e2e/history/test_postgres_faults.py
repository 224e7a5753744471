"""Servers that must be refused or survived, and what travels to them."""

import itertools
import shutil
import socket
import sqlite3
import subprocess
import time
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

import pytest

from rig import measuring
from rig.history import COLUMNS, History, regression, steady
from rig.nights import date_of
from rig.phone import Phone
from rig.postgres import psql, sql
from rig.postgres_proxy import proxy_to
from rig.product import environment, gfxbudget
from rig.workload import Workload

ROW = ("2026-03-04", "a1", "r15", "cave", "fps", 60)
SECRET = "hunter2"


@pytest.fixture
def history(tmp_path, stores):
    return History(tmp_path, location=stores.new("postgres"))


def through(history, url):
    other = History(history.folder, location=url)
    other.budget, other.night = history.budget, history.night
    return other


def said(outcome):
    return " ".join(outcome.text.split())


def contents(url):
    """A line with each table's name, followed by any rows."""
    return sql(
        url,
        """SELECT tablename || query_to_xml(
            format('SELECT t::text FROM %I AS t ORDER BY 1', tablename), true, true, '')
        FROM pg_tables WHERE schemaname='public' ORDER BY tablename""",
    )


def assert_every_command_fails(history, *phrases, **options):
    check = history.check_command(Workload())
    reading = check, ["backtest"], ["history", "export"]
    for command in *reading, [*check, "--record"], ["history", "import", history.table([ROW])]:
        text = said(history.run(*command, expect=3, **options))
        assert all(phrase in text for phrase in (history.path, *phrases)), text
        assert SECRET not in text


@pytest.fixture
def closed_port():
    """Bound, so that it is ours, but not listening."""
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        yield ours.getsockname()[1]


# URLs


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://ci:{secret}@{host}/db",
        "postgres://:{secret}@{host}/db",
        "postgresql://ci:a/{secret}@{host}/db",
        "postgresql://ci:1?{secret}@{host}/db",
        "postgresql://ci:a@{secret}@{host}/db",
        "postgresql://ci%3A{secret}@{host}/db",
        "postgresql://ci:{secret}%40{host}/db",
        "postgresql://ci:{secret}%zz@{host}/db",
        "postgresql://{host}/db?password={secret}",
        "postgresql://{host}/db?sslmode=disable&%70assword={secret}",
        "postgresql://{host}/db?PASSWORD={secret}",
        "postgresql://{host}/db?sslpass%77ord={secret}",
        "postgresql://{host}/db?pass={secret}",
        "postgresql://{host}/db?password:{secret}",
        "postgresql://{host}/db&password={secret}",
        "postgresql://{host}/db;secret={secret}",
        "postgresql://{host}/db?options=password%3D{secret}",
        "postgresql://{host}/db?dbname=postgres://ci%3A{secret}%40{host}",
        "postgresql:/ci:{secret}@{host}/db",
        "PostgreSQL://ci:{secret}@{host}/db",
        "postgresql+psycopg://ci:{secret}@{host}/db",
        "jdbc:postgresql://{host}/db?password={secret}",
        "postgressql://ci:{secret}@{host}/db",
        "psql://ci:{secret}@{host}/db",
        "host=127.0.0.1 port={port} password = {secret}",
    ],
)
def test_a_password_in_the_url_is_refused_and_never_shown(tmp_path, closed_port, url):
    url = url.format(secret=SECRET, host=f"127.0.0.1:{closed_port}", port=closed_port)
    history = History(tmp_path, location=url)
    command = [*history.check_command(Workload()), "--record", "--out", "out"]
    before = sorted(tmp_path.iterdir())
    text = history.run(*command, expect=2, cwd=tmp_path, env={"GITHUB_ACTIONS": "true"}).text
    assert "password" in text and SECRET not in text
    assert sorted(tmp_path.iterdir()) == before


def test_a_password_is_not_shown_when_its_url_is_out_of_place(closed_port):
    url = f"postgresql://ci:{SECRET}@127.0.0.1:{closed_port}/db"
    for words in (
        ["backtest", url],
        ["backtest", "--histroy", url],
        ["history", "merge", url, "--history", "history.db"],
        ["backtest", f"--history={url}"],
        ["backtest", "--history", "history.db", "--budget", url],
        [f"--history={url}", "backtest"],
    ):
        text = gfxbudget(*words, expect=2).text
        assert "holds a password" in text and SECRET not in text


def test_urls_without_a_password_are_taken(history):
    history.seed([2])
    bare = history.path.replace("studio@", "")
    for url, env in [
        (history.path.replace("postgresql:", "postgres:"), {}),
        (f"{bare}?user=studio&application_name=ci%40studio&passfile=password.txt", {}),
        (bare, {"PGUSER": "studio"}),
    ]:
        assert "overdraw" in through(history, url).run("history", "export", env=env).out


# Connecting


def test_a_server_that_is_down(tmp_path, closed_port):
    history = History(tmp_path, location=f"postgresql://ci@127.0.0.1:{closed_port}/db")
    assert_every_command_fails(history, "cannot connect", "Connection refused")


def test_a_server_that_never_greets(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"postgresql://ci@127.0.0.1:{listener.getsockname()[1]}/db"
        done = gfxbudget("backtest", "--history", url, env={"PGCONNECT_TIMEOUT": 2}, expect=3)
    assert "cannot connect" in done.err and "timeout expired" in done.err


def test_a_database_that_is_missing(tmp_path, postgres):
    history = History(tmp_path, location=postgres.url("absent"))
    assert_every_command_fails(history, 'database "absent" does not exist')


def test_a_database_in_another_encoding(tmp_path, postgres):
    options = "TEMPLATE template0 ENCODING LATIN1 LOCALE_PROVIDER libc"
    assert_every_command_fails(
        History(tmp_path, location=postgres.create_database(options)), "LATIN1"
    )


def reader_of(history, postgres, options=""):
    role = postgres.new_name("reader")
    sql(history.path, f"CREATE ROLE {role} LOGIN {options}")
    sql(history.path, f"GRANT SELECT ON ALL TABLES IN SCHEMA public TO {role}")
    return through(history, history.path.replace("studio@", f"{role}@"))


def test_the_password_comes_from_libpq(history, postgres):
    history.seed([2])
    reader = reader_of(history, postgres, f"PASSWORD '{SECRET}' IN ROLE with_password")
    home = {"HOME": history.folder}
    assert_every_command_fails(reader, "no password supplied", "PGPASSWORD", env=home)
    assert_every_command_fails(reader, "authentication failed", env={"PGPASSWORD": SECRET * 2})
    assert "overdraw" in reader.run("history", "export", env={"PGPASSWORD": SECRET}).out
    (history.folder / ".pgpass").touch(0o600)
    (history.folder / ".pgpass").write_text(f"127.0.0.1:{postgres.port}:*:*:{SECRET}\n")
    assert "overdraw" in reader.run("history", "export", env=home).out


def test_a_role_that_may_only_read_can_gate(history, postgres):
    history.seed(steady(2))
    reader, stored = reader_of(history, postgres), contents(history.path)
    result = reader.check(2, "--record", "--target-branch", "main")
    assert regression(result)["baseline"]["level"] == pytest.approx(2)
    reader.run("trend", "--out", history.folder / "site")
    assert reader.export() == history.export()
    assert "permission denied" in reader.load(history.table([ROW]), expect=3).err
    assert contents(history.path) == stored


def test_the_privileges_that_the_manual_names_are_enough(history, postgres):
    history.seed([2])
    other = reader_of(history, postgres)
    role = urlsplit(other.path).username
    every_table = "ALL TABLES IN SCHEMA public"
    sql(history.path, f"GRANT INSERT ON {every_table} TO {role}; GRANT UPDATE ON series TO {role}")
    other.check(2, "--record")
    assert "permission denied" in other.run("history", "delete", "--commit", "c1", expect=3).err
    sql(history.path, f"GRANT DELETE, UPDATE ON {every_table} TO {role}")
    other.run("history", "delete", "--commit", "c1")
    other.run("history", "rename", "--scene", "forest", "--to", "woods")
    assert {(row["commit"], row["scene"]) for row in history.rows()} == {("c2", "woods")}


# What the database holds

OURS = "DROP TABLE gfxbudget, runs, series, conditions, points;"
DAMAGE = {
    "foreign": (f"{OURS} CREATE TABLE notes (note text)", "not a gfxbudget history"),
    "our names": (f"{OURS} CREATE TABLE gfxbudget (n int)", "not a gfxbudget history"),
    "no format": ("DELETE FROM gfxbudget", "not a gfxbudget history"),
    "newer": ("UPDATE gfxbudget SET history_format=3", "newer format 3"),
    "lost table": ("DROP TABLE conditions", "damaged"),
    "lost rows": ("DELETE FROM runs WHERE id=3", "damaged"),
    "not a number": ("UPDATE points SET value='NaN'", "damaged"),
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_a_faulty_history_is_refused_and_left_untouched(history, kind):
    script, message = DAMAGE[kind]
    history.seed(steady(2))
    sql(history.path, script)
    stored = contents(history.path)
    assert_every_command_fails(history, message, "left untouched")
    assert contents(history.path) == stored


def test_a_schema_of_its_own_lets_it_share_a_database(history):
    sql(history.path, "CREATE TABLE runs (note text); CREATE SCHEMA budgets")
    own = through(history, f"{history.path}?options=-csearch_path%3Dbudgets")
    own.seed([2])
    assert len(own.rows()) == 1 and contents(history.path) == "runs"


def test_each_series_knows_its_first_date_after_any_change(history):
    def assert_first_dates(*nights):
        dates = sql(history.path, "SELECT to_timestamp(first_date) AT TIME ZONE 'UTC' FROM series")
        assert sorted(dates.splitlines()) == [f"{date_of(night)} 00:00:00" for night in nights]

    def add(night, scene):
        history.load(history.table([(date_of(night), f"c{night}", "r15", scene, "fps", 60)]))

    for night, scene in (5, "cave"), (6, "cave"), (3, "cave"), (2, "grotto"):
        add(night, scene)
    assert_first_dates(2, 3)
    history.run("history", "delete", "--commit", "c3")
    assert_first_dates(2, 5)
    history.run("history", "rename", "--scene", "grotto", "--to", "cave")
    assert_first_dates(2)


def test_a_name_that_the_server_cannot_hold_stores_nothing(history):
    command = [*history.check_command(Workload()), "--record", "--commit", "caf\udce9"]
    assert "valid UTF-8" in said(history.run(*command, expect=3))
    assert contents(history.path) == ""


# Connections that fail


@pytest.mark.parametrize("nights", [10, 0], ids=["old history", "new history"])
def test_a_connection_that_drops_at_any_statement_loses_and_half_writes_nothing(history, nights):
    if nights:
        history.seed(steady(2, nights))
    stored = contents(history.path)
    command = [*history.check_command(Workload()), "--record"]
    with proxy_to(history.path) as proxy:
        for trip in itertools.count(1):
            proxy.reset(fail_at=trip, fault="answer" if trip % 2 else "request")
            done = through(history, proxy.url).run(*command, expect=None)
            if b"COMMIT\0" in proxy.sent:
                break
            assert done.code == 3, f"at round trip {trip}"
            assert "lost the connection" in said(done) or "cannot connect" in said(done)
            assert contents(history.path) == stored, f"at round trip {trip}"
    assert contents(history.path) != stored
    assert trip > 15 and len(history.rows(metric="overdraw")) == nights + 1


@pytest.mark.parametrize("fault, rows", [("request", 1), ("answer", 2)])
def test_a_commit_without_an_answer_is_said_to_be_in_doubt(history, fault, rows):
    history.seed([2])
    with proxy_to(history.path) as proxy:
        remote = through(history, proxy.url)
        remote.seed([2], metric="first")
        sql(history.path, "DELETE FROM points WHERE run=2")
        proxy.reset(fail_at=proxy.trips, fault=fault)
        table = history.table([(date_of(9), "c9", "phone", "forest", "second", 2)])
        assert "whole or not at all" in remote.load(table, expect=3).err
    assert len(history.rows()) == rows


@pytest.mark.parametrize("command", ["history export", "backtest", "trend --out site"])
def test_a_reader_that_loses_its_connection_at_any_statement_fails(history, command):
    history.seed(steady(2))
    with proxy_to(history.path) as proxy:
        for trip in itertools.count(1):
            proxy.reset(fail_at=trip, fault="answer")
            done = through(history, proxy.url).run(
                *command.split(), expect=None, cwd=history.folder
            )
            if not proxy.failed.is_set():
                break
            assert done.code == 3 and "connect" in done.err, f"at round trip {trip}"
    assert done.code == 0 and trip > 8


def test_a_server_that_falls_silent(history):
    history.seed([2])
    with proxy_to(history.path) as proxy:
        proxy.reset(fail_at=4, fault="silence")
        impatient = {"GFXBUDGET_HISTORY_TIMEOUT": "1 s"}
        done = through(history, proxy.url).run("backtest", env=impatient, expect=3)
    assert "did not answer for 1 s" in done.err


@contextmanager
def locked(location):
    """As by another writer."""
    if not isinstance(location, str):
        with closing(sqlite3.connect(location)) as database:
            database.execute("BEGIN IMMEDIATE")
            yield
        return
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(psql(location), env=environment(), text=True, **pipes) as holder:
        print(f"SELECT pg_advisory_lock({int.from_bytes(b'gfxb', 'big')});", file=holder.stdin)
        holder.stdin.flush()
        holder.stdout.readline()
        yield


def test_a_writer_waits_only_so_long_for_another_and_a_reader_not_at_all(tmp_path, store):
    history = History(tmp_path, location=store)
    history.seed([2])
    with locked(store):
        done = history.load(
            history.table([ROW]), env={"GFXBUDGET_HISTORY_TIMEOUT": "1 s"}, expect=3
        )
        assert "was locked" in done.err and len(history.rows()) == 1
    done = history.run("backtest", env={"GFXBUDGET_HISTORY_TIMEOUT": "soon"}, expect=2)
    assert "GFXBUDGET_HISTORY_TIMEOUT must be a time" in done.err


@pytest.fixture
def studio(open_studio):
    studio = open_studio("adb")
    studio.farm.add(Phone())
    return studio


def test_a_signal_ends_a_run_that_waits_for_the_history(studio, history):
    store = history.path
    history.seed([2])
    with locked(store):
        process = studio.start("--history", store, "--record", "--commit", "c9")
        while process.poll() is None and not sql(store, "SELECT 1 FROM pg_locks WHERE NOT granted"):
            time.sleep(0.05)
        process.terminate()
        studio.finish(3)
    assert "interrupted while waiting for the history" in studio.junit_errors


# What travels


COSTS = ("overdraw", "cycles_per_pixel", "bandwidth", "read_bandwidth", "primitives_per_second")


def round_trips(folder, url, scenes, metrics, nights):
    """Each metric doubles in one scene, and an entry covers all scenes. Both read whole series."""
    with proxy_to(url) as proxy:
        history = History(folder, location=proxy.url)
        history.budget["budgets"] = dict.fromkeys(metrics, "watch")
        history.budget["accept"] = [{"metric": "overdraw", "up_to": 0.1, "reason": "Foliage"}]
        _, forest, *flags = history.check_command(Workload())
        (measured,) = gfxbudget("measure", forest, *flags[2:], "--json", "-").json["results"]
        others = [shutil.copy(forest, folder / f"scene-{n}.csv") for n in range(1, scenes)]
        rows = [
            (date_of(night), f"c{night}", "phone", path.stem, metric, level)
            for night in range(nights)
            for path in (forest, *others)
            for metric in metrics
            for level in [measured["metrics"][metric] / (2 if path == forest else 1)]
        ]
        trips = []
        for command, code in [
            (["history", "import", history.table(rows)], 0),
            (["backtest"], 0),
            (["history", "export"], 0),
            (["trend", "--out", folder / "site"], 0),
            (["check", forest, *others, *flags, "--record", "--date", date_of(nights)], 1),
        ]:
            proxy.reset()
            history.run(*command, expect=code)
            trips.append(proxy.trips)
        return trips


def test_round_trips_do_not_grow_with_the_number_of_values(tmp_path, stores):
    """Both have more nights than the gate replays, as the older runs take one trip to read."""
    few = round_trips(tmp_path, stores.new("postgres"), 2, COSTS[:1], nights=250)
    assert round_trips(tmp_path, stores.new("postgres"), 10, COSTS, nights=500) == few
    assert max(few) < 50


def test_a_large_import_leaves_its_values_readable_from_the_index_alone(history):
    scenes = [f"scene-{n}" for n in range(256)]
    nights = [(date_of(night), f"c{night}") for night in range(256)]
    history.load(history.table((*n, "r15", scene, "fps", 60) for n in nights for scene in scenes))
    visible = "SELECT relallvisible > relpages / 2 FROM pg_class WHERE oid='points'::regclass"
    assert sql(history.path, visible) == "t"


def farm_round_trips(folder, url, metrics):
    """Of the last of five shards, which fails since each metric has doubled on every device."""
    with proxy_to(url) as proxy:
        history = History(folder, location=proxy.url)
        history.budget["budgets"] = dict.fromkeys(metrics, "watch")
        history.budget["accept"] = [{"metric": "overdraw", "up_to": 0.1, "reason": "Foliage"}]
        command = history.check_command(Workload())
        measured = measuring.metrics(command[1], command[-1])
        rows = [
            (date_of(night), f"c{night}", device, "forest", metric, level, 1e15)
            for night in range(31)
            for device in ["a", "b", "c", "d"] + ["phone"] * (night < 30)
            for metric in metrics
            for level in [measured[metric] / (2 if night < 30 else 1)]
        ]
        history.load(history.table(rows, (*COLUMNS, "budget_max")), "--title", "Skyforge")
        proxy.reset()
        out = history.run(*command, "--date", date_of(30), "--commit", "c30", expect=1)
        assert "on 5 devices at once" in said(out)
        return proxy.trips


def test_round_trips_do_not_grow_with_the_series_that_rise_on_many_devices(tmp_path, stores):
    few = farm_round_trips(tmp_path, stores.new("postgres"), COSTS[:1])
    assert farm_round_trips(tmp_path, stores.new("postgres"), COSTS) == few


def test_names_reach_the_server_only_as_parameters(history):
    history.budget["title"] = "marker"
    with proxy_to(history.path) as proxy:
        remote = through(history, proxy.url)
        for _ in range(2):
            remote.check(2, "--record", "--branch", "marker")
        remote.export("--title", "marker", "--branch", "marker")
    statements = proxy.statements
    assert len(statements) > 30 and b"marker" in proxy.sent
    assert not [text for text in statements if any(w in text for w in (b"marker", b"forest"))]
