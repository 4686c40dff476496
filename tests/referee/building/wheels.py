"""Makes the packages that the tests install."""

import zipfile


def serve(monkeypatch, folder, **versions):
    """pip now finds only these. Each has a module of its name, which holds its VERSION."""
    folder.mkdir()
    for name, numbers in versions.items():
        for number in numbers:
            about = f"{name}-{number}.dist-info"
            with zipfile.ZipFile(folder / f"{name}-{number}-py3-none-any.whl", "w") as wheel:
                wheel.writestr(f"{name}.py", f"VERSION = {number}")
                metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {number}\n"
                wheel.writestr(f"{about}/METADATA", metadata)
                wheel.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
                wheel.writestr(f"{about}/RECORD", "")
    monkeypatch.setenv("PIP_FIND_LINKS", folder.as_uri())
    monkeypatch.setenv("PIP_NO_INDEX", "1")
