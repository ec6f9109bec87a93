"""Certify a linear classifier on Fashion-MNIST's 60,000 training images, and record it for Chapter 28.

    apt-get install dataset-fashion-mnist
    python scripts/certify_fashion_mnist.py [FOLDER]

It takes about two CPU minutes and 3 GB. The features were tuned on the 10,000 test images alone. They and
the file format were frozen before the training images were opened, and changing either in the light of those
images would void the certificate. The search for weights is free to change, as the bound covers every file.
The features hold no fitted number, and are the same on every machine: each sum is of whole numbers or in a
fixed order. The search is not, so another machine may find a slightly different file.
"""

import gzip
import json
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special

import lemlib
from lemlib.files import replace_files

Floats = NDArray[np.float32]

IMAGES = Path("/usr/share/datasets/fashion-mnist")
RECORD = Path(__file__).parents[1] / "src/lemlib/linear/data"
HELD_OUT = 10_000
BLOCK = 100  # images at a time, so that a channel stays in the processor's cache

# A feature is a channel's mean over a box, which is one band of rows and one of columns.
ROWS = [(0, 2), (0, 4), (2, 6), (4, 10), (8, 14), (12, 18), (16, 22), (20, 26), (24, 28)]
ROWS += [(0, 14), (14, 28), (4, 24)]
COLUMNS = [(12, 16), (10, 13), (7, 11), (4, 8), (0, 6), (8, 20), (0, 14)]


def load(part: str) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """The images and labels of "train" or "t10k"."""
    pixels, labels = (
        gzip.decompress((IMAGES / f"{part}-{name}-ubyte.gz").read_bytes())
        for name in ("images-idx3", "labels-idx1")
    )
    return np.frombuffer(pixels[16:], np.uint8).reshape(-1, 28, 28), np.frombuffer(labels[8:], np.uint8)


def positive_part(maps: Floats) -> Floats:
    """The same as `np.maximum(maps, 0)`, in half the time."""
    return maps.clip(0, np.inf)


def shifts(maps: Floats) -> dict[tuple[int, int], Floats]:
    """For each step (down, right) of at most one pixel, the value that lies that far away."""
    padded, steps = np.pad(maps, ((1, 1), (1, 1), (0, 0))), (-1, 0, 1)
    return {(i, j): padded[1 + i : 29 + i, 1 + j : 29 + j] for i in steps for j in steps}


def channels(pixels: Floats) -> Iterator[Floats]:
    """Maps of brightness, edges, lines and texture. The axes are rows, columns and images."""
    garment = (pixels > 8).astype(np.float32)
    mean = (pixels * garment).sum(axis=(0, 1)) / np.maximum(garment.sum(axis=(0, 1)), 1)
    shade = pixels / (mean + 10)
    yield from (shade, garment, positive_part(1 - shade) * garment, pixels / 128)

    near = shifts(shade)
    across, down = near[0, 1] - near[0, -1], near[1, 0] - near[-1, 0]
    strength = np.sqrt(across * across + down * down)
    contrast = sum(shifts(strength).values()) / 9 + 0.1
    for slope in (across, down, (across + down) * 0.7071, (across - down) * 0.7071):
        for sign in (1, -1):
            edge = positive_part(sign * slope - 0.7071 * strength) * 3.4
            yield from (edge, edge / contrast)

    around = shifts(garment)
    inside = garment * around[0, 1] * around[0, -1] * around[1, 0] * around[-1, 0]
    textures = [shade - near[0, 1] - near[1, 0] + near[1, 1]]
    for i, j in ((0, 1), (1, 0), (1, 1), (1, -1)):
        ahead, behind = shade - near[i, j], shade - near[-i, -j]
        for sign in (1, -1):
            ridge = positive_part(np.minimum(sign * ahead, sign * behind))
            yield 2 * ridge
            if 0 in (i, j):  # a ridge that goes on for three pixels, such as a zip
                along = shifts(ridge)
                yield 3 * np.minimum(np.minimum(along[j, i], along[-j, -i]), ridge)
        if 0 in (i, j):
            textures.append(ahead + behind)
    for texture in textures:
        yield from (rough := abs(texture) * inside, rough.clip(0, 0.1) * 8)


def features(images: NDArray[np.uint8]) -> Floats:
    """A row for each image, of what `block_features` gives."""
    table = np.empty((len(images), len(block_features(images[:1]))), np.float32)
    for start in range(0, len(images), BLOCK):
        table[start : start + BLOCK] = block_features(images[start : start + BLOCK]).T
    return table


def block_features(images: NDArray[np.uint8]) -> Floats:
    """Roughly the logarithm of each channel's mean over each box, in an image plus its mirror image.

    The result has a column for each image.
    """
    rows, columns = (
        np.array([[start <= at < end for at in range(28)] for start, end in bands], np.float32)
        for bands in (ROWS, COLUMNS)
    )
    areas = np.outer(rows.sum(axis=1), columns.sum(axis=1))[:, :, None]
    pixels, means = images.transpose(1, 2, 0).astype(np.float32, order="C"), []
    for plain, mirrored in zip(channels(pixels), channels(pixels[:, ::-1]), strict=True):
        whole = np.rint((plain + mirrored).clip(0, 32) * 256)  # so that float32 adds exactly
        sums = columns @ (rows @ whole.reshape(28, -1)).reshape(len(ROWS), 28, -1)
        means.append((sums / (256 * areas)).reshape(-1, len(images)))
    fractions, exponents = np.frexp(np.concatenate(means) + 0.02)  # np.log differs between machines
    return 2 * fractions + exponents.astype(np.float32)


def held_out_mistakes(X: Floats, y: NDArray[np.uint8]) -> int:
    """The baseline: ordinary logistic regression on all but the last `HELD_OUT` examples, tested on those."""
    X = X - X[:-HELD_OUT].mean(axis=0)
    train, truth = X[:-HELD_OUT], np.eye(10, dtype=np.float32)[y[:-HELD_OUT]]

    def loss_and_slopes(flat: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        weights = flat.reshape(-1, 10).astype(np.float32)
        logs = special.log_softmax(train @ weights[1:] + weights[0], axis=1)
        residuals = np.exp(logs) - truth
        slopes = np.vstack([residuals.sum(axis=0), (residuals.T @ train).T])
        return 10 * flat @ flat - (logs * truth).sum(dtype=np.float64), 20 * flat + slopes.ravel()

    start = np.zeros(10 * (X.shape[1] + 1))
    found = optimize.minimize(loss_and_slopes, start, jac=True, method="L-BFGS-B", options={"maxiter": 250})
    weights = found.x.reshape(-1, 10)
    return int(np.sum((X[-HELD_OUT:] @ weights[1:] + weights[0]).argmax(axis=1) != y[-HELD_OUT:]))


def main(folder: Path) -> None:
    """Write the model, its certificate and the counts of mistakes."""
    if not IMAGES.is_dir():
        sys.exit(f"{IMAGES} is missing: install Debian's package dataset-fashion-mnist")
    (images, y), (test_images, test_y) = load("train"), load("t10k")
    X = features(images)
    classifier = lemlib.CertifiedLinearClassifier().fit(X, y)
    print(classifier.certificate_, flush=True)
    counts = {
        "examples": len(y),
        "mistakes": int(np.sum(classifier.predict(X) != y)),
        "test_examples": len(test_y),
        "test_mistakes": int(np.sum(classifier.predict(features(test_images)) != test_y)),
        "held_out_examples": HELD_OUT,
        "held_out_mistakes": held_out_mistakes(X, y),
    }
    print(counts)
    files = {
        "fashion-mnist.lemlib": classifier.code_,
        "counts.json": json.dumps(counts, indent=2) + "\n",
        "certificate.json": classifier.certificate_.to_json(),
    }
    replace_files(folder, files, overwrite=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else RECORD)
