"""Maps the top-level folders into the ``cogagent`` package. The metadata is in pyproject.toml."""

from setuptools import find_packages, setup

MAPPED = ("memory", "skills", "worlds", "configs")

packages = ["cogagent"]
packages += [f"cogagent.{name}" for name in find_packages("cogagent") if name.split(".")[0] not in MAPPED]
for folder in MAPPED:
    packages += [f"cogagent.{folder}", *(f"cogagent.{folder}.{name}" for name in find_packages(folder))]

setup(
    packages=packages,
    package_dir={"cogagent": "cogagent", **{f"cogagent.{folder}": folder for folder in MAPPED}},
    package_data={
        "": [f"**/*.{suffix}" for suffix in ("yaml", "toml", "csv", "html", "css", "js", "json", "xml", "typed")]
    },
    # Or the source archive would hold each data file a second time, by way of the symbolic links in cogagent/.
    exclude_package_data={"cogagent": [f"{folder}/*" for folder in MAPPED]},
    include_package_data=False,
)
