"""Download the data sets that configs use: into the folder that COGAGENT_DATA names, or else the user's cache."""

from argparse import ArgumentParser, Namespace


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="NAME", help="the data sets to download; with none, list them")


def main(args: Namespace) -> None:
    from cogagent.data import data_sets, download, is_here, path_of

    paths = {name: path_of(name) for name in args.names or data_sets()}
    for name, path in paths.items():
        if args.names and (not is_here(name) or "files" in data_sets()[name]):
            print(f"downloading {name} from github.com/{data_sets()[name]['repository']} ...", flush=True)
            download(name)
        print(f"{name}: {data_sets()[name]['about']}")
        print(f"  at {path}" if is_here(name) else f"  not here yet: run `cogagent data {name}`")
