"""Pieces for the inner loops of kernels. Only a kernel can call them."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from kg_thesaurus._runtime.compiled import formula

AHEAD = 8  # the steps by which a loop over scattered places asks for them early
LINE = 16  # the four-byte items that one prefetch brings


def _operation(definition: Callable[..., Any]) -> Callable[..., Any]:
    return cast(Callable[..., Any], intrinsic(definition))


@_operation
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """`prefetch(array, index)` starts to load an item into the processor's cache.

    The index counts items through all dimensions. One that is out of bounds does no harm.
    """

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        to_read, every_level, of_data = map(cgutils.int32_t, (0, 3, 1))
        builder.call(function, [address, to_read, every_level, of_data])

    return types.void(array, types.intp), generate


@_operation
def plus(_: Any, total: Any, item: Any) -> Any:
    """`plus(total, item)` adds floats, and lets the compiler add up a loop's items in any order."""

    def generate(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.fadd(*arguments, flags=("reassoc", "nsz"))

    return total(total, total), generate


# These take a matrix and a row's number, as making a view of the row costs as much as the work.
@formula
def dot(one: np.ndarray, i: int, other: np.ndarray, j: int) -> Any:
    """one[i] @ other[j], for short rows of float32, without the cost of a call to BLAS."""
    total = np.float32(0)
    for k in range(one.shape[1]):
        total = plus(total, one[i, k] * other[j, k])
    return total


@formula
def add_row(totals: np.ndarray, i: int, factor: float, rows: np.ndarray, j: int) -> None:
    """totals[i] += factor * rows[j]."""
    for k in range(totals.shape[1]):
        totals[i, k] += factor * rows[j, k]


@formula
def prefetch_row(rows: np.ndarray, i: int) -> None:
    """Start to load rows[i] into the processor's cache."""
    for k in range(0, rows.shape[1], LINE):
        prefetch(rows, i * rows.shape[1] + k)


@formula
def offer(values: np.ndarray, items: np.ndarray, value: float, item: int) -> None:
    """Insert an item into a top-k list sorted from the best, dropping the last.

    The caller checks that `value` beats the last one. Ties keep their order.
    """
    place, one = np.uint64(len(values) - 1), np.uint64(1)  # unsigned, so never checked for a sign
    while place and values[place - one] < value:
        values[place], items[place] = values[place - one], items[place - one]
        place -= one
    values[place], items[place] = value, item
