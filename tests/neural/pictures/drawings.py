"""A small album of coloured shapes, for the tests of pictures."""

from itertools import product

from PIL import Image, ImageDraw

COLOURS = ("red", "green", "blue", "yellow", "black", "orange", "purple", "pink", "brown", "cyan", "gray", "gold")
SHAPES = {"circle": "ellipse", "square": "rectangle"}
PLACES = {"left": (1, 9, 15, 23), "right": (17, 9, 31, 23), "top": (9, 1, 23, 15), "bottom": (9, 17, 23, 31)}
PLACES |= {"huge": (1, 1, 31, 31), "tiny": (13, 13, 19, 19)}


def shape(colour="red", kind="circle", place="huge"):
    picture = Image.new("RGB", (32, 32), "white")
    getattr(ImageDraw.Draw(picture), SHAPES[kind])(PLACES[place], fill=colour)
    return picture


def shapes(folder):
    folder.mkdir()
    for place, colour, kind in product(PLACES, COLOURS, SHAPES):
        shape(colour, kind, place).save(folder / f"{place}_{colour}_{kind}.png")
    return folder


def things(folder, names):
    folder.mkdir(exist_ok=True)
    for name, (place, colour) in zip(names, product(PLACES, COLOURS), strict=False):
        shape(colour, place=place).save(folder / f"{name}.png")
    return folder


def tiny_resnet(folder):
    import torch
    from transformers import ResNetConfig, ResNetModel

    torch.manual_seed(0)
    ResNetModel(ResNetConfig(embedding_size=8, hidden_sizes=[16, 16, 32, 64], depths=[1] * 4)).save_pretrained(folder)
    return str(folder)
