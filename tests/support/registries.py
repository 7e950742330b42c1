"""Small packages for Python, Cargo and Go, laid out as their registries are."""

import hashlib
import io
import json
import tarfile
import zipfile
from base64 import b64encode


def _sha256(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _zip(path, files):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def _tar(path, top, files):
    path.parent.mkdir(parents=True, exist_ok=True)
    with tarfile.open(path, "w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(f"{top}/{name}")
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return path


def _list(folder):
    links = [f'<a href="{it.name}#sha256={_sha256(it)}">{it.name}</a>' for it in folder.glob("*-*")]
    (folder / "index.html").write_text("<!DOCTYPE html>" + "\n".join(links))


def add_wheel(index, name, version, requires=(), tag="py3-none-any"):
    """Its module has its VERSION. Return its hash."""
    info = f"{name}-{version}.dist-info"
    lines = [
        "Metadata-Version: 2.1",
        f"Name: {name}",
        f"Version: {version}",
        *(f"Requires-Dist: {it}" for it in requires),
    ]
    files = {
        f"{name}.py": f"VERSION = {version!r}\n",
        f"{info}/METADATA": "\n".join(lines) + "\n",
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n",
        f"{info}/RECORD": "",
    }
    path = _zip(index / name.replace("_", "-") / f"{name}-{version}-{tag}.whl", files)
    _list(path.parent)
    return _sha256(path)


def add_source(index, name, version, files):
    path = _tar(index / name.replace("_", "-") / f"{name}-{version}.tar.gz", f"{name}-{version}", files)
    _list(path.parent)
    return _sha256(path)


def add_crate(registry, url, name, source):
    """Version 1.0.0, in a sparse registry. Return its checksum."""
    manifest = f'[package]\nname = "{name}"\nversion = "1.0.0"\n'
    path = _tar(registry / f"{name}.crate", f"{name}-1.0.0", {"Cargo.toml": manifest, "src/lib.rs": source})
    (registry / "config.json").write_text(json.dumps({"dl": f"{url}/{{crate}}.crate"}))
    entry = registry / name[:2] / name[2:4] / name
    entry.parent.mkdir(parents=True, exist_ok=True)
    entry.write_text(json.dumps({"name": name, "vers": "1.0.0", "deps": [], "cksum": _sha256(path), "features": {}}))
    return _sha256(path)


def add_go_module(proxy, name, source):
    """Version v1.0.0. Return its lines for go.sum."""

    def h1(files):
        lines = "".join(
            f"{hashlib.sha256(text.encode()).hexdigest()}  {path}\n" for path, text in sorted(files.items())
        )
        return "h1:" + b64encode(hashlib.sha256(lines.encode()).digest()).decode()

    manifest = f"module {name}\n"
    files = {f"{name}@v1.0.0/go.mod": manifest, f"{name}@v1.0.0/code.go": source}
    folder = _zip(proxy / name / "@v/v1.0.0.zip", files).parent
    (folder / "v1.0.0.mod").write_text(manifest)
    (folder / "v1.0.0.info").write_text('{"Version": "v1.0.0"}')
    return f"{name} v1.0.0 {h1(files)}\n{name} v1.0.0/go.mod {h1({'go.mod': manifest})}\n"
