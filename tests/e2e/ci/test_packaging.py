"""Each way of installing gives a program that gates a capture and vkcube with no checkout left."""

import re
import shutil
from pathlib import Path

from rig import ci, needs
from rig.product import ROOT, gfxbudget

INSTALLED = (
    "bin/gfxbudget-ci",
    "libexec/gfxbudget/gfxbudget-agent",
    "libexec/gfxbudget/libgfxbudget-tracer.so",
    "share/bash-completion/completions/gfxbudget",
    "share/doc/gfxbudget/docs/ci.md",
    "share/doc/gfxbudget/ci/engines/GfxBudgetLoop.cs",
)


HOST_RUN = "run", "--budget", "skyforge.yaml", "--devices", "host", "--build", "build/linux"


def make(*arguments: object, cwd: Path) -> None:
    with ci.shared_compiler() as env:
        ci.shell("make", *arguments, cwd=cwd, env=env)


def assert_it_gates_captures(program: Path, game: Path) -> None:
    flags = "--budget", "skyforge.yaml", "--device", "oppo-r15", "--out", "out"
    for capture, code in (("light.csv", 0), ("heavy.csv", 1)):
        gfxbudget("check", capture, *flags, binary=program, cwd=ci.write_title(game), expect=code)
    assert (game / "out/gfxbudget.css").stat().st_size > 0


def assert_it_gates_vkcube(program: Path, game: Path) -> None:
    ci.write_host_title(game)
    (game / "skyforge.yaml").write_text(ci.HOST_BUDGET.replace("frame: 12", "frame: 11"))
    run = gfxbudget(*HOST_RUN, "--out", "run", "--json", "-", binary=program, cwd=game, expect=1)
    checks = {c["metric"]: (c["value"], c["verdict"]) for c in run.json["results"][0]["checks"]}
    assert (checks["draw_calls"], checks["primitives_per_frame"]) == ((1, "pass"), (12, "fail"))


def assert_it_gates(prefix: Path, game: Path) -> None:
    assert all((prefix / path).is_file() for path in INSTALLED)
    assert list(prefix.glob("share/man/man1/gfxbudget.1*"))
    program = prefix / "bin/gfxbudget"
    assert gfxbudget("--version", binary=program).out == gfxbudget("--version").out
    assert_it_gates_captures(program, game)
    assert_it_gates_vkcube(program, game)


def test_the_tarball_installs_and_makes_a_deb_that_installs(tmp_path):
    ci.needs_git_checkout()
    make("dist", f"BUILD={tmp_path}", cwd=ROOT)
    (tarball,) = tmp_path.glob("gfxbudget-*.tar.gz")
    ci.shell("tar", "xf", tarball, cwd=tmp_path)
    source = tmp_path / tarball.name.removesuffix(".tar.gz")
    make("install", f"PREFIX={tmp_path}/my tools", cwd=source)
    needs.program("dpkg-shlibdeps")
    make("deb", cwd=source)
    (deb,) = source.glob("build/gfxbudget_*.deb")
    deb = deb.rename(tmp_path / deb.name)
    shutil.rmtree(source)
    assert_it_gates(tmp_path / "my tools", tmp_path / "first")

    depends = ci.shell("dpkg-deb", "--field", deb, "Depends", cwd=tmp_path).out
    assert all(
        name in depends for name in ("libcurl", "libcjson", "libyaml", "libsqlite3", "libpq")
    )
    recommends = ci.shell("dpkg-deb", "--field", deb, "Recommends", cwd=tmp_path).out
    for_host = re.search(r"HOST_PACKAGES=\((.*?)\)", (ROOT / "ci/bootstrap").read_text(), re.S)[1]
    assert {"xvfb"} < set(for_host.split()) <= set(recommends.strip().split(", "))
    assert not re.search("vulkan|libe?gl|libx11", depends)
    root = tmp_path / "my root"
    (root / "var/lib/dpkg").mkdir(parents=True)
    dpkg = "dpkg", f"--root={root}", f"--log={root}/log", "--force-depends,not-root,bad-path"
    ci.shell(*dpkg, "--install", deb, cwd=tmp_path)
    assert_it_gates(root / "usr", tmp_path / "second")


def hide_graphics_headers(folder: Path) -> str:
    """Gives an argument for make, with which including any of them is an error."""
    for name in ("vulkan/vulkan_core.h", "vulkan/vk_layer.h", "GL/gl.h", "GL/glx.h", "EGL/egl.h"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("#error not installed\n")
    return f"CPPFLAGS=-I{folder}"


def test_a_clone_builds_without_graphics_headers_then_installs_and_uninstalls(tmp_path):
    ci.needs_git_checkout()
    ci.git("clone", "--depth=1", ROOT.as_uri(), "clone", cwd=tmp_path)
    no_headers = hide_graphics_headers(tmp_path / "include")
    make(no_headers, cwd=tmp_path / "clone")
    program, game = tmp_path / "clone/build/gfxbudget", tmp_path / "first"
    assert_it_gates_captures(program, game)
    run = gfxbudget(
        *HOST_RUN, "--out", "run", binary=program, cwd=ci.write_host_title(game), expect=3
    )
    assert "libvulkan-dev" in run.text

    places = f"DESTDIR={tmp_path}/stage", "PREFIX=/opt/my tools"
    make("install", *places, cwd=tmp_path / "clone")
    assert ci.git("status", "--porcelain", cwd=tmp_path / "clone") == ""
    moved = (tmp_path / "clone").rename(tmp_path / "moved")
    prefix = tmp_path / "stage/opt/my tools"
    assert_it_gates(prefix, tmp_path / "game")

    (prefix / "bin/other").touch()
    make("uninstall", no_headers, *places, cwd=moved)
    assert [path.name for path in prefix.rglob("*") if path.is_file()] == ["other"]
    assert not list(prefix.rglob("gfxbudget*"))
