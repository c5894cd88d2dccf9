"""Flashover joins the user's settings, wherever Spark would read them from."""

import pytest

from flashover import installation, jar_path
from flashover.properties import parse_properties
from flashover.settings import CLASS_PATH, JARS, PLUGIN, PLUGINS, SubmitArguments, with_flashover
from flashover.submit import submit_command


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SPARK_CONF_DIR", str(tmp_path))
    monkeypatch.delenv("FLASHOVER_NVRTC", raising=False)
    (tmp_path / "spark-defaults.conf").write_text(
        "# spark.plugins commented.Out\n"
        "spark.plugins   a.Default, \\\n    b.Default  \n"
        "spark.jars=default.jar\n"
        "spark.driver.extraClassPath : /default/*\n"
    )
    (tmp_path / "own.conf").write_text("spark.plugins own.Plugin\n")


@pytest.mark.parametrize(
    ("options", "key", "kept"),
    [
        ("", PLUGINS, "a.Default,b.Default,"),
        ("", JARS, "default.jar,"),
        ("", CLASS_PATH, "/default/*:"),
        ("--conf spark.plugins=x.P", PLUGINS, "x.P,"),
        ("-c spark.plugins=x.P --conf=spark.plugins=y.P", PLUGINS, "y.P,"),
        ("--conf spark.plugins=", PLUGINS, ""),
        (f"--conf spark.plugins={PLUGIN}", PLUGINS, ""),
        ("--properties-file own.conf", PLUGINS, "own.Plugin,"),
        ("--properties-file own.conf", JARS, ""),
        ("--properties-file=own.conf --load-spark-defaults", PLUGINS, "own.Plugin,"),
        ("--load-spark-defaults --properties-file own.conf", JARS, "default.jar,"),
        ("--jars a.jar,b.jar --conf spark.jars=c.jar", JARS, "a.jar,b.jar,"),
        ("--verbose --conf spark.jars=c.jar", JARS, "c.jar,"),
        ("--driver-class-path /a:/b", CLASS_PATH, "/a:/b:"),
        ("--name --jars --class Main", JARS, "default.jar,"),
    ],
)
def test_submit_keeps_the_users_lists(options, key, kept):
    application = ["job.py", "--conf", "spark.plugins=its.Own", "--jars", "two words"]
    command = submit_command(SubmitArguments.parse([*options.split(), *application]))[1:]
    assert command[: len(options.split())] == options.split()
    submitted = SubmitArguments.parse(command)
    assert submitted.application == application
    assert submitted.settings()[key] == kept + (PLUGIN if key == PLUGINS else jar_path())


@pytest.mark.parametrize(
    ("text", "properties"),
    [
        ("a 1\r\nb=2\r  c\t: 3 \nd", {"a": "1", "b": "2", "c": "3", "d": ""}),
        ("a = =x:y z", {"a": "=x:y z"}),
        ("# a 1 \\\nb 2\n ! c 3\n\n", {"b": "2"}),
        ("a 1,\\\n   #2\\", {"a": "1,#2"}),
        ("a C:\\\\\nb 2", {"a": "C:\\", "b": "2"}),
        (r"a\ b\=c zig\ncc\u00e9\ud83d\ude00\q", {"a b=c": "zig\ncc\u00e9\U0001f600q"}),
    ],
)
def test_properties_are_read_as_java_reads_them(text, properties):
    assert parse_properties(text) == properties


def test_an_option_without_its_value_stays_last_for_spark_to_report():
    assert submit_command(SubmitArguments.parse(["--verbose", "--master"]))[-1] == "--master"


def test_nvidias_wheel_is_used_unless_the_user_names_another(monkeypatch):
    key = "spark.flashover.nvrtc"
    assert "/lib/libnvrtc.so." in with_flashover({})[key]
    assert key not in with_flashover({key: "/mine"})
    monkeypatch.setenv("FLASHOVER_NVRTC", "/from/environment")
    assert with_flashover({})[key] == "/from/environment"


def test_zig_is_the_compiler_only_where_there_is_no_cc(tmp_path, monkeypatch):
    (tmp_path / "ziglang").mkdir()
    (tmp_path / "ziglang/__init__.py").touch()
    (tmp_path / "ziglang/zig").touch()
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delenv("FLASHOVER_COMPILER", raising=False)
    assert "compiler" not in installation.compilers()
    monkeypatch.setenv("PATH", "")
    assert installation.compilers()["compiler"] == f"{tmp_path}/ziglang/zig\ncc"
