"""Python apps, from an index on loopback that has a password. They run under QEMU."""

import base64
import json

import pytest
from support import registries, web
from support.apps import AppBuilder, commit, line_in

PASSWORD = "s3cr%2Ft-w0rd"
SAYS = "import {0}\nprint({0}.VERSION)\n"
SETUP = "from setuptools import setup\nsetup(name='{0}', version='1.0', py_modules=['{0}'], install_requires={1})\n"
long = pytest.mark.long


@pytest.fixture
def index(tmp_path):
    (tmp_path / "index").mkdir()
    return tmp_path / "index"


@pytest.fixture
def app(tmp_path, tmp_path_factory, index):
    """Its projects ask no other index."""
    app = AppBuilder(tmp_path, cache=tmp_path_factory.getbasetemp() / "apps")
    app.variables["crossfleet_lock_file"] = str(tmp_path / "crossfleet.lock")
    with web.serving(index, "Basic " + base64.b64encode(b"ci:s3cr/t-w0rd").decode()) as url:
        app.index = url.replace("//", f"//ci:{PASSWORD}@")
        yield app


def says(built):
    return built.prints("python3", "app/main.py")


def test_the_boards_markers_choose_among_a_private_index_and_debian_and_the_password_stays_behind(app, index):
    needs = ['acme_x86; platform_machine == "x86_64"', 'psutil; platform_machine == "armv7l"']
    registries.add_wheel(index, "acme_probe", "1.0", needs)
    registries.add_wheel(index, "acme_probe", "2.0", tag="py3-none-manylinux2014_x86_64")
    files = {
        "requirements.txt": f"\ufeff--index-url {app.index}\r\n\r\nAcme.Probe  # ours\r\n",
        "main.py": "import acme_probe, psutil\nprint(acme_probe.VERSION, psutil.__version__)\n",
    }
    built = app.build(files)
    assert says(built) == "1.0 5.9.4"
    assert {"pkg:pypi/acme-probe@1.0", "pkg:deb/debian/python3-psutil@5.9.4-1%2Bb1"} <= built.package_urls
    kept = [
        path
        for top in (app.folder / "crossfleet.lock", app.output, app.cache / "logs")
        for path in (top, *top.rglob("*"))
    ]
    assert [path for path in kept if path.is_file() and b"w0rd" in path.read_bytes()] == []
    assert (built.holding("w0rd"), "w0rd" in built.said) == ([], False)

    lacking = app.build({"main.py": "import helper\n", "helper.py": "try: import yaml\nfinally: pass\nimport serial\n"})
    assert "helper.py imports serial" in lacking.error
    assert "main.py" in app.build({"main.py": "print 'old'\n"}).error


@long
def test_a_model_that_git_ignores_and_a_script_names_is_not_left_out_in_silence(app):
    app.write({"main.py": "open('models/net.tflite')\n", "models/net.tflite": "", ".gitignore": "*.tflite\n"})
    commit(app.project)
    assert (
        app.build(build="python", **line_in(app.build(build="python").error)).folder / "app/models/net.tflite"
    ).exists()


@long
def test_our_lock_keeps_each_version_until_it_is_in_the_way_or_is_updated(app, index):
    for name in ("acme_a", "acme_b"):
        registries.add_wheel(index, name, "1.0")
    main = "import acme_a, acme_b\nprint(acme_a.VERSION, acme_b.VERSION)\n"
    app.build({"requirements.txt": f"-i {app.index}\nacme_a\nacme_b\n", "main.py": main})
    for name in ("acme_a", "acme_b"):
        registries.add_wheel(index, name, "2.0")
    assert says(app.build({"requirements.txt": f"-i {app.index}\nacme_a>1\nacme_b\n"})) == "2.0 1.0"
    assert says(app.build(variables={"crossfleet_update_packages": True})) == "2.0 2.0"


LOCKS = {
    "uv.lock": '[[package]]\nname = "mine"\nversion = "1"\nsource = {{ virtual = "." }}\n'
    '[[package]]\nname = "acme-probe"\nversion = "1.0"\nwheels = [{{ hash = "sha256:{0}" }}]\n',
    "pylock.toml": '[[packages]]\nname = "acme-probe"\nversion = "1.0"\n'
    'wheels = [{{ hashes = {{ sha256 = "{0}" }} }}]\n',
    "requirements.txt": "acme-probe==1.0 \\\n    --hash=sha256:{0}\n",
}


@long
@pytest.mark.parametrize("name", LOCKS)
def test_a_projects_own_lock_is_obeyed(app, index, name):
    sha256 = registries.add_wheel(index, "acme_probe", "1.0")
    registries.add_wheel(index, "acme_probe", "2.0")
    project = '[project]\nname = "mine"\nversion = "1"\ndependencies = ["acme-probe"]\n'
    files = {"pyproject.toml": project, "main.py": SAYS.format("acme_probe"), name: LOCKS[name].format(sha256)}
    assert says(app.build(files, python_indexes=app.index)) == "1.0"
    error = app.build({name: LOCKS[name].format(64 * "0")}, python_indexes=app.index).error
    assert "not among the files" in error or "DO NOT MATCH THE HASHES" in error


@long
def test_a_pin_that_the_target_cannot_have_is_refused_with_those_that_it_can(app, index):
    registries.add_wheel(index, "acme_probe", "1.5")
    registries.add_wheel(index, "acme_probe", "2.0", tag="py3-none-manylinux2014_aarch64")
    error = app.build({"requirements.txt": f"-i {app.index}\nacme-probe==2.0\n", "main.py": ""}).error
    assert ("acme-probe: for armhf and python3.11 it can be had in 1.5." in error, "w0rd" in error) == (
        True,
        False,
    ), error


@long
def test_a_wrong_password_and_a_strangers_later_version_are_refused(app, index):
    registries.add_wheel(index, "six", "0.1")
    files = {"requirements.txt": "six\n", "main.py": ""}
    assert "401" in app.build(files, python_indexes=app.index.replace("w0rd", "word")).error
    assert "may be a stranger's" in app.build(python_indexes=app.index).error


@long
def test_a_source_a_folder_and_a_wheel_of_the_project_are_built_and_then_found_offline(app, index, tmp_path):
    registries.add_wheel(app.project / "vendor", "acme_local", "3.0")
    source = {"setup.py": SETUP.format("acme_probe", []), "acme_probe.py": "VERSION = 'source'\n"}
    registries.add_source(index, "acme_probe", "1.0", source)
    files = {
        "requirements.txt": "./parts\nvendor/acme-local/acme_local-3.0-py3-none-any.whl\n",
        "parts/setup.py": SETUP.format("parts_of_it", ["acme-probe"]),
        "parts/parts_of_it.py": "from acme_probe import VERSION\n",
        "main.py": "import acme_local, parts_of_it\nprint(parts_of_it.VERSION, acme_local.VERSION)\n",
    }
    assert says(app.build(files, python_indexes=app.index)) == "source 3.0"

    (index / "acme-probe/acme_probe-1.0.tar.gz").unlink()
    offline = {"crossfleet_offline_dir": str(app.cache / "sources")}
    app.cache = tmp_path / "another-cache"
    assert says(app.build(python_indexes=app.index, variables=offline)) == "source 3.0"
    assert json.loads((tmp_path / "crossfleet.lock").read_text())["format"] == 2


@long
def test_a_password_in_a_requirements_url_is_not_shipped(app, index):
    for name in ("acme_a", "acme_b"):
        registries.add_wheel(index, name, "1.0")
    first, second = (f"{app.index}/acme-{letter}/acme_{letter}-1.0-py3-none-any.whl" for letter in "ab")
    files = {"setup.py": SETUP.format("helper", [f"acme-a @ {first}"]), "helper.py": "", "requirements.txt": second}
    built = app.build(files | {"main.py": "import acme_a, acme_b"}, python_indexes=app.index)
    assert (built.holding("w0rd"), "w0rd" in built.said) == ([], False)


@long
def test_a_subpackage_that_the_wheel_lacks_stops_the_build(app):
    setup = "from setuptools import setup\nsetup(name='flat', packages=['flat'], "
    setup += "entry_points={'console_scripts': ['mine=flat:main']})"
    files = {"setup.py": setup, "flat/__init__.py": "from .drivers import led", "flat/drivers/__init__.py": "led = 1"}
    assert "flat.drivers" in app.build(files).error
