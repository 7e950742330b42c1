"""Rust and Go apps, with registries on loopback. They run under QEMU."""

import pytest
from support import registries, web
from support.apps import commit, line_in

CARGO_LOCK = """version = 3

[[package]]
name = "mine"
version = "1.0.0"
dependencies = ["words"]

[[package]]
name = "words"
version = "1.0.0"
source = "sparse+{url}/"
checksum = "{checksum}"
"""


@pytest.fixture
def registry(tmp_path):
    (tmp_path / "registry").mkdir()
    with web.serving(tmp_path / "registry") as url:
        yield tmp_path / "registry", url.rstrip("/")


@pytest.fixture
def rust_files(registry, tmp_path, monkeypatch):
    folder, url = registry
    monkeypatch.setenv("CARGO_HOME", str(tmp_path / "cargo"))
    checksum = registries.add_crate(folder, url, "words", 'pub const HELLO: &str = "hello";')
    return {
        "Cargo.toml": '[package]\nname = "mine"\nversion = "1.0.0"\nedition = "2021"\n'
        '[dependencies]\nwords = { version = "1", registry = "ours" }\n',
        "Cargo.lock": CARGO_LOCK.format(url=url, checksum=checksum),
        ".cargo/config.toml": f'[registries.ours]\nindex = "sparse+{url}/"\n',
        "build.rs": 'fn main() { println!("cargo:rustc-env=FROM=build.rs"); }',
        "src/main.rs": 'fn main() { println!("{} {} {}", words::HELLO, env!("FROM"), std::env::consts::ARCH); }',
    }


@pytest.fixture
def go_files(registry, monkeypatch):
    folder, url = registry
    monkeypatch.setenv("GOPROXY", url)
    monkeypatch.setenv("GOSUMDB", "off")
    main = """package main
// #include "../../number.h"
import "C"
import ("example.org/words"; "runtime")
import "os"
func main() { os.Stdout.WriteString(words.Hello + " " + string(rune(C.DIGIT)) + " " + runtime.GOARCH) }
"""
    return {
        "go.mod": "module example.org/mine\ngo 1.19\nrequire example.org/words v1.0.0\n",
        "go.sum": registries.add_go_module(folder, "example.org/words", 'package words\nconst Hello = "hello"\n'),
        "number.h": "#define DIGIT '1'\n",
        "cmd/mine/main.go": main,
    }


def test_cargo_builds_with_the_crates_of_its_lock_by_itself_and_under_make(app, rust_files):
    built = app.build(rust_files)
    assert (built.prints(), "pkg:cargo/words@1.0.0" in built.package_urls) == ("hello build.rs arm", True)
    rules = "all:\n\tcargo build --release\ninstall:\n\tinstall target/release/mine /usr/local/bin\n"
    assert app.build({"Makefile": rules}).prints() == "hello build.rs arm"
    stale = rust_files["Cargo.toml"].replace('version = "1.0.0"', 'version = "2.0.0"')
    assert "--locked" in app.build({"Cargo.toml": stale}).error


def test_go_builds_with_the_modules_of_its_sums_by_itself_and_under_make(app, go_files):
    built = app.build(go_files)
    assert (built.prints(), "pkg:golang/example.org/words@v1.0.0" in built.package_urls) == ("hello 1 arm", True)
    assert app.build({"Makefile": "all:\n\tgo build ./cmd/mine\n"}).prints() == "hello 1 arm"


@pytest.mark.long
def test_gos_cache_does_not_hide_an_edit_of_a_header(app, go_files):
    app.build(go_files)
    assert app.build({"number.h": "#define DIGIT '2'\n"}).prints() == "hello 2 arm"


@pytest.mark.long
def test_a_program_for_another_machine_is_called_that(app):
    files = {"go.mod": "module mine\n", "main.go": "package main\nfunc main() {}\n"}
    error = app.build({**files, "Makefile": "all:\n\tCGO_ENABLED=0 GOARCH=386 go build\n"}).error
    assert "it made mine for another machine than armhf" in error


@pytest.mark.long
def test_a_download_that_is_not_the_locked_one_is_refused(app, registry, rust_files):
    registries.add_crate(*registry, "words", 'pub const HELLO: &str = "another";')
    assert "checksum" in app.build(rust_files).error


def test_a_file_to_embed_that_git_ignores_is_not_left_out_in_silence(app):
    files = {"go.mod": "module mine", "main.go": "//go:embed static\n", "static/app.js": "", "static/a.html": ""}
    app.write(files | {".gitignore": "*.js"})
    commit(app.project)
    assert line_in(app.build().error) == {"inputs": ["static/app.js"]}


@pytest.mark.long
def test_two_go_programs_of_one_name_are_refused(app):
    files = {f"{folder}/server/main.go": "package main\nfunc main() {}" for folder in ("camera", "door")}
    assert "mine/camera/server and mine/door/server" in app.build(files | {"go.mod": "module mine\ngo 1.19"}).error


@pytest.mark.long
def test_every_member_of_a_workspace_is_built(app):
    package = '[package]\nname = "{}"\nversion = "1.0.0"\n'
    files = {
        "Cargo.toml": package.format("mine") + '[workspace]\nmembers = ["tool"]',
        "tool/Cargo.toml": package.format("tool"),
    }
    files |= dict.fromkeys(["src/main.rs", "tool/src/main.rs"], "fn main() {}")
    assert (app.build(files).folder / "bin/tool").exists()
