"""List the ready configs, or print one in full, to copy and change."""

from argparse import ArgumentParser, Namespace

from cogagent.errors import InputError, suggest
from cogagent.experiments.ready import ready_configs


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="the config to print")
    parser.add_argument("--schema", action="store_true", help="print the JSON Schema of configs, for an editor")


def main(args: Namespace) -> None:
    ready = ready_configs()
    if args.schema:
        import json

        from cogagent.experiments.schema import config_schema

        print(json.dumps(config_schema(), indent=2))
    elif args.name is None:
        from cogagent.files.yaml_file import read_yaml

        for name, path in ready.items():
            about = " ".join(read_yaml(path).data.get("about", "").split())
            print(f"{name:{max(map(len, ready))}}  {about.partition('. ')[0].removesuffix('.')}")
    elif args.name in ready:
        print(ready[args.name].read_text(encoding="utf-8"), end="")
    else:
        raise InputError(f"there is no ready config '{args.name}'; {suggest(args.name, ready)}")
