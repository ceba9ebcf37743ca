"""Train the language models of `quest make --method lm`. If it is stopped, run it again and it goes on."""

from argparse import ArgumentParser, Namespace
from functools import partial

from cogagent.commands.options import positive
from cogagent.errors import InputError


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--corpus", metavar="FILE", help="a file, recipes or starter (default: recipes if downloaded, else starter)")
    add("--models", metavar="DIR", help="where the models go (default: the corpus's own folder in your cache)")
    add("--model", default="distilbert/distilgpt2", metavar="NAME|DIR", help="the GPT-2 (default: %(default)s)")
    add("--instructions-from", metavar="FILE", help="fine-tune GPT-2 on this corpus instead")
    add("--only", choices=("ingredients", "instructions"), help="train the LSTM alone, or GPT-2 alone")
    add("--steps", type=positive, metavar="N", help="updates of each model (default: by the corpus's size)")
    add("--seed", type=int, default=0, metavar="S", help="default: 0")
    add("--device", choices=("auto", "cpu", "cuda"), default="auto", help="default: auto")
    add("--replace", action="store_true", help="train again, over the models that are there")


def main(args: Namespace) -> None:
    from cogagent.quests.recipes.corpus import load_corpus
    from cogagent.quests.recipes.training import PARTS, train

    if not 0 <= args.seed < 2**32:
        raise InputError(f"--seed must be from 0 to {2**32 - 1:,}")
    corpus = load_corpus(args.corpus)
    print(f"The corpus {corpus.source} has {len(corpus):,} recipes and {len(corpus.names):,} ingredients", flush=True)
    folder = train(
        corpus,
        args.models,
        model=args.model,
        texts=load_corpus(args.instructions_from) if args.instructions_from else None,
        parts=[args.only] if args.only else PARTS,
        steps=args.steps,
        seed=args.seed,
        device=args.device,
        replace=args.replace,
        report=partial(print, flush=True),
    )
    print(f"The models are in {folder}")
