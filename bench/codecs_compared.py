"""Compares the codec with its peers on ten real fields, each as one chunk of an HDF5 file in memory."""

import ctypes
import struct
import subprocess
import sys
import time
from dataclasses import dataclass
from statistics import geometric_mean

import h5py
import hdf5plugin
import numpy as np

FERRET = "/usr/share/ferret-vis/data/"
NCARG = "/usr/share/ncarg/data/"
FIELDS = [
    (FERRET + "coads_climatology.cdf", "SST"),
    (FERRET + "levitus_climatology.cdf", "TEMP"),
    (FERRET + "ocean_atlas_subset.nc", "TEMP"),
    (NCARG + "cdf/pop.nc", "t"),
    (FERRET + "monthly_navy_winds.cdf", "UWND"),
    (NCARG + "nug/rectilinear_grid_3D.nc", "t"),
    (NCARG + "nug/rectilinear_grid_3D.nc", "rhumidity"),
    (NCARG + "nug/tas_rotated_grid_EUR11.nc", "tas"),
    (NCARG + "nug/triangular_grid_ICON.nc", "S"),
    (FERRET + "etopo5.cdf", "ROSE"),
]
FRACTIONS = [1e-2, 1e-3, 1e-4]
FILTER, BEST, FAST = 45017, 0, 1
ROUNDS = 5
NO_FILL = 9e36


@dataclass
class Field:
    name: str
    values: np.ndarray
    fill: float
    valid: np.ndarray


@dataclass
class Result:
    ratio: float
    error: float  # the largest, in bounds
    compressing: float  # MB/s
    decompressing: float

    def merge(self, other: "Result") -> None:
        self.compressing = max(self.compressing, other.compressing)
        self.decompressing = max(self.decompressing, other.decompressing)


def load(path: str, name: str) -> Field:
    subprocess.run(["nccopy", "-4", "-V", name, path, "field.nc"], check=True)
    with h5py.File("field.nc") as file:
        values = np.squeeze(file[name][...])
        fill = np.ravel(file[name].attrs.get("_FillValue", file[name].attrs.get("missing_value", NO_FILL)))[0]
    return Field(f"{path.rsplit('/')[-1].split('.')[0]} {name}", values, float(fill), values != fill)


def result_of(field: Field, bound: float, decoded: np.ndarray, size: int, seconds: list[float]) -> Result:
    error = np.abs(decoded.astype(float) - field.values).max() / bound
    megabytes = field.values.nbytes / 1e6
    return Result(field.values.nbytes / size, error, megabytes / seconds[0], megabytes / seconds[1])


def through_hdf5(values: np.ndarray, options: dict) -> tuple[np.ndarray, int, list[float]]:
    decoded = np.ones_like(values)
    with h5py.File("memory", "w", driver="core", backing_store=False, rdcc_nbytes=0) as file:
        dataset = file.create_dataset("values", values.shape, values.dtype, chunks=values.shape, **options)
        start = time.perf_counter()
        dataset.write_direct(values)
        middle = time.perf_counter()
        dataset.read_direct(decoded)
        return decoded, dataset.id.get_storage_size(), [middle - start, time.perf_counter() - middle]


def ours(field: Field, bound: float, method: int) -> Result:
    words = struct.unpack("13I", struct.pack("<I4d4I", 1, bound, 0, 0, 0, 0, 0, method, 0))
    options = {"compression": FILTER, "compression_opts": words, "fillvalue": field.fill}
    return result_of(field, bound, *through_hdf5(field.values, options))


def fast_without_hdf5(field: Field, bound: float) -> Result:
    library = ctypes.CDLL(sys.argv[1])
    values = field.values
    array = struct.pack("<2i5Q", 0, values.ndim, *(values.shape + (0,) * 5)[:5])
    settings = struct.pack("<4d6i6d", bound, 0, 0, 0, 0, 0, FAST, 0, 1, 0, field.fill, 0, 0, 0, 0, 0)
    coded, decoded, size = np.ones(2 * values.nbytes, np.uint8), np.ones_like(values), ctypes.c_size_t()
    start = time.perf_counter()
    library.outgrow_codec_compress(array, settings, values.ctypes, coded.ctypes, ctypes.byref(size))
    middle = time.perf_counter()
    library.outgrow_codec_decompress(coded.ctypes, size, decoded.ctypes, ctypes.c_size_t(values.nbytes))
    return result_of(field, bound, decoded, size.value, [middle - start, time.perf_counter() - middle])


def bit_rounded(values: np.ndarray, bound: float) -> np.ndarray:
    dropped = np.uint32(np.clip(np.floor(np.log2(bound)) - np.floor(np.log2(np.abs(values).max())) + 24, 1, 23))
    return ((values.view(np.uint32) + (1 << dropped - 1)) >> dropped << dropped).view(np.float32)


def peer(name: str, field: Field, bound: float, masked: bool) -> Result:
    """With a mask, the fill values become the mean of the others, and the compressed mask counts towards the size."""
    values = np.where(field.valid, field.values, field.values[field.valid].mean()) if masked else field.values
    if name == "BitRound":
        values, options = bit_rounded(values, bound), hdf5plugin.Blosc("zstd", 5, hdf5plugin.Blosc.SHUFFLE)
    elif name == "SZ3":
        options = hdf5plugin.SZ3(absolute=bound)
    else:
        values = values.reshape((-1,) + values.shape[-2:]) if values.ndim > 3 else values
        options = hdf5plugin.Zfp(accuracy=bound) if name == "zfp" else hdf5plugin.Sperr(absolute=bound, swap=True)
    decoded, size, seconds = through_hdf5(values, options)
    decoded = decoded.reshape(field.values.shape)
    if masked and not field.valid.all():
        decoded[~field.valid] = field.fill
        size += through_hdf5(np.packbits(field.valid), hdf5plugin.Zstd(9))[1]
    return result_of(field, bound, decoded, size, seconds)


def measure(field: Field, bound: float) -> dict[str, Result]:
    timed = {
        "Outgrow": lambda: ours(field, bound, BEST),
        "SZ3": lambda: peer("SZ3", field, bound, False),
        "Outgrow, fast": lambda: ours(field, bound, FAST),
        "Outgrow, fast, C API": lambda: fast_without_hdf5(field, bound),
        "zfp, masked": lambda: peer("zfp", field, bound, True),
    }
    results = {name: peer(name.split(",")[0], field, bound, True) for name in ["SZ3, masked", "SPERR", "BitRound"]}
    for _ in range(ROUNDS):
        for name, run in timed.items():
            result = run()
            results.setdefault(name, result).merge(result)
    return results


def lead_of(results: dict[str, Result]) -> float:
    return results["Outgrow"].ratio / max(result.ratio for name, result in results.items() if "Outgrow" not in name)


def main() -> None:
    fields = [load(path, name) for path, name in FIELDS]
    rows = [[measure(f, fraction * float(np.ptp(f.values[f.valid]))) for fraction in FRACTIONS] for f in fields]
    print("| codec | ratio | MB/s in | MB/s out | largest error / bound |\n|---|---|---|---|---|")
    for name in sorted(rows[0][0], key=lambda name: ("Outgrow" not in name, name)):
        columns = [[row[i][name] for row in rows] for i in range(len(FRACTIONS))]
        cells = [
            " / ".join(f"{geometric_mean(getattr(result, key) for result in column):.{digits}f}" for column in columns)
            for key, digits in [("ratio", 1), ("compressing", 0), ("decompressing", 0)]
        ]
        print(f"| {name} | {' | '.join(cells)} | {max(r.error for column in columns for r in column):.3g} |")
    print("\n| field | Outgrow's ratio | over the best peer's |\n|---|---|---|")
    for field, row in zip(fields, rows):
        ratios = " / ".join(f"{results['Outgrow'].ratio:.1f}" for results in row)
        print(f"| {field.name} | {ratios} | {' / '.join(f'{lead_of(results):.2f}' for results in row)} |")


if __name__ == "__main__":
    main()
