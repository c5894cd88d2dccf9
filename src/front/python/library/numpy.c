/* numpy.c: the few routines on which the lifter's library builds NumPy, pandas and ML vectors. */
#include "front/python/library.h"
#include "runtime/python/ufuncs.h"

static fo_py_value lower_same(const fo_py_call_site *call) { return call->args[0]; }

/* An array without items has its dtype all the same. */
static fo_py_value lower_array(const fo_py_call_site *call) {
    fo_py_value items = call->args[0], like = call->args[1];
    FO_EACH_ORIGIN (list, call->py, &items.type)
        fo_py_widen(call->py, &list->item, fo_py_vague(like.type.tags));
    return (fo_py_value){
        fo_py_run(call->py, call->file, "fo_np_array", FO_OBJECT, FO_REGS(items.reg, like.reg)),
        call->result};
}

/* A list with `facts` holds an array whose items NumPy would share with another. */
static fo_py_value lower_share(const fo_py_call_site *call) {
    static char is_shared;
    FO_EACH_ORIGIN (list, call->py, &call->args[0].type) list->facts = &is_shared;
    return call->args[0];
}

static fo_py_value lower_own(const fo_py_call_site *call) {
    FO_EACH_ORIGIN (list, call->py, &call->args[0].type)
        if (list->frozen || list->facts)
            fo_py_refuse(call->py, "it changes an array that is sliced, or outlives the call");
    return call->args[0];
}

#define WHOLE "int64|int32|bool_"
#define SCALAR "float64|" WHOLE

// clang-format off
static const fo_py_function values[] = {
    FO_PY_LOWERS("loop.subject(x: any) -> x", lower_same),
    FO_PY_RUNS("np.plain(x: float64) -> float", fo_np_plain),
    FO_PY_RUNS("np.plain(x: int64|int32) -> int", fo_np_plain),
    FO_PY_RUNS("np.plain(x: bool_) -> bool", fo_np_plain),
    FO_PY_LOWERS("np.plain(x: any) -> x", lower_same),
    FO_PY_RUNS("np.real(x: int|float|" SCALAR ") -> float", fo_np_real),
    FO_PY_RUNS("np.whole(x: int|" WHOLE ") -> int", fo_np_whole),
    FO_PY_RUNS("np.float64(x: float) -> float64", fo_np_float64),
    FO_PY_RUNS("np.int64(x: int) -> int64", fo_np_int64),
    FO_PY_RUNS("np.int32(x: int) -> int32", fo_np_int32),
    FO_PY_RUNS("np.bool_(x: bool) -> bool_", fo_np_bool),
    FO_PY_LOWERS("np.array(items: list, like: " SCALAR ") -> ndarray[items]", lower_array),
    FO_PY_RUNS("np.items(x: ndarray|DenseVector) -> x.item", fo_np_items),
    FO_PY_RUNS("np.one(x: ndarray|DenseVector) -> x.item.item", fo_np_one),
    FO_PY_LOWERS("np.shared(items: list) -> items", lower_share),
    FO_PY_LOWERS("np.own(items: list) -> items", lower_own),
    FO_PY_RUNS("np.pairwise_sum(items: list) -> float", fo_np_pairwise_sum),
    FO_PY_RUNS("vector.dense(x: ndarray) -> DenseVector[x.item]", fo_np_dense),
    FO_PY_RUNS("vector.array(x: DenseVector) -> ndarray[x.item]", fo_np_undense),
    FO_PY_RUNS("vector.sparse(parts: tuple) -> SparseVector[parts]", fo_np_sparse),
    FO_PY_RUNS("vector.parts(x: SparseVector) -> x.item", fo_np_parts),
};

#define UNARY(name) FO_PY_RUNS("ieee." #name "(x: int|float) -> float", fo_ieee_##name),
#define BINARY(name) FO_PY_RUNS("ieee." #name "(x: int|float, y: int|float) -> float", fo_ieee_##name)
#define WRAPPING(name) FO_PY_RUNS("wrapping." #name "(a: int, b: int) -> int", fo_wrapping_##name)

static const fo_py_function ufuncs[] = {
    FO_IEEE_FUNCTIONS(UNARY)
    UNARY(single)
    BINARY(divide),
    BINARY(fmod),
    BINARY(pow),
    BINARY(hypot),
    FO_PY_RUNS("ieee.fma(x: float, y: float, z: float) -> float", fo_ieee_fma),
    FO_PY_RUNS("ieee.is_same(x: float, y: float) -> bool", fo_ieee_is_same),
    WRAPPING(add),
    WRAPPING(sub),
    WRAPPING(mul),
    WRAPPING(narrow),
};
// clang-format on

FO_PY_FAMILY(numpy, "NumPy", "runtime/python/numpy.h", values);
FO_PY_FAMILY(ufuncs, "NumPy", "runtime/python/ufuncs.h", ufuncs);
