/* format.c: values to text, and text to numbers. */
#include "front/python/library.h"
#include "front/python/library/templates.h"
#include "runtime/python/format_spec.h"

static const fo_node *constant_text(const fo_py *py, fo_py_value value) {
    const fo_node *constant = fo_py_constant_of(py, value);
    return fo_node_is(constant, "str") ? fo_node_at(constant, 1) : NULL;
}

static bool take_without_spec(fo_py *py, size_t count, const fo_py_argument *args,
                              fo_py_value *out) {
    if (count == 0 || count > 2 || args[count - 1].keyword) return false;
    const fo_node *spec = count == 2 ? constant_text(py, args[1].value) : NULL;
    if (count == 2 && (!spec || spec->atom.len > 0)) return false;
    *out = fo_py_call_named(py, "str", 1, args);
    return true;
}

/* The least code that serves; `spec` is NULL unless it is a constant. */
static const char *routine_for(fo_py_tags tags, const fo_py_spec *spec) {
    if (tags == PY_STR) return "fo_py_format_str";
    if (spec && fo_py_is_fixed_type(spec->type)) return "fo_py_format_fixed";
    if (tags == PY_FLOAT || (spec && fo_py_is_float_type(spec->type))) return "fo_py_format_float";
    return spec ? "fo_py_format_int" : "fo_py_format_any_int";
}

static fo_py_value lower_format(const fo_py_call_site *call) {
    fo_py *py = call->py;
    const fo_node *text = constant_text(py, call->args[1]);
    fo_py_spec *spec = text ? FO_NEW(fo_py_ir(py)->arena, fo_py_spec, 1) : NULL;
    fo_reg bytes;
    if (spec) {
        *spec =
            fo_py_read_spec(fo_text_of((const uint8_t *)text->atom.data, (int32_t)text->atom.len));
        if (spec->is_unknown) fo_py_refuse(py, "the format %s is not supported", text->atom.data);
        bytes = fo_ir_text_param(fo_py_ir(py), (fo_bytes){(const uint8_t *)spec, sizeof *spec});
    } else {
        bytes = fo_py_run(py, call->file, "fo_py_spec_of", FO_TEXT, FO_REGS(call->args[1].reg));
    }
    const char *routine = routine_for(call->args[0].type.tags, spec);
    return (fo_py_value){
        fo_py_run(py, call->file, routine, FO_OBJECT, FO_REGS(call->args[0].reg, bytes)),
        call->result};
}

// clang-format off
static const fo_py_function parse[] = {
    FO_PY_RUNS("int(x: str|bytes, /, base: int|missing) -> int", fo_py_parse_int),
    FO_PY_RAISES("int(x: None|int|float, /, base: int) -> raises TypeError"),
    FO_PY_RUNS("int.remainder(x: str|bytes, base: int, modulus: int) -> int", fo_py_parse_int_modulo),
    FO_PY_RAISES("int.remainder(x: None|int|float, base: int, modulus: int) -> raises TypeError"),
    FO_PY_RUNS("float(x: str|bytes) -> float", fo_py_parse_float),
};

static const fo_py_function repr[] = {
    FO_PY_RUNS("str() -> str", fo_py_empty_str),
    FO_PY_RUNS("str(x: str) -> str", fo_py_same_str),
    FO_PY_RUNS("str(x: None|int) -> str", fo_py_int_repr),
    FO_PY_RUNS("str(x: float) -> str", fo_py_float_repr),
    FO_PY_RUNS("str(x: bytes) -> str", fo_py_text_repr),
    FO_PY_RUNS("str(x: tuple|list|dict) -> str", fo_py_repr),
    FO_PY_RUNS("str(x: exception) -> never", fo_py_unknown_str),
    FO_PY_RUNS("repr(x: None|int) -> str", fo_py_int_repr),
    FO_PY_RUNS("repr(x: float) -> str", fo_py_float_repr),
    FO_PY_RUNS("repr(x: str|bytes) -> str", fo_py_text_repr),
    FO_PY_RUNS("repr(x: tuple|list|dict) -> str", fo_py_repr),
    FO_PY_RUNS("repr(x: exception) -> never", fo_py_unknown_str),
    FO_PY_RUNS("ascii(x: None|int|float|str|bytes|tuple|list|dict) -> str", fo_py_ascii),
    FO_PY_RUNS("hex(x: int) -> str", fo_py_hex),
    FO_PY_RUNS("oct(x: int) -> str", fo_py_oct),
    FO_PY_RUNS("bin(x: int) -> str", fo_py_bin),
};

static const fo_py_function format[] = {
    FO_PY_TAKES("format(x: any) -> str", take_without_spec),
    FO_PY_LOWERS("format(x: str, spec: str) -> str", lower_format),
    FO_PY_LOWERS("format(x: int, spec: str) -> str", lower_format),
    FO_PY_LOWERS("format(x: float, spec: str) -> str", lower_format),
    FO_PY_RUNS("format(x: None|bytes|tuple|list|dict, spec: str) -> never", fo_py_format_other),
    FO_PY_TAKES("str.format(self: str, *args: any, **keywords: any) -> str", fo_py_take_braces),
    FO_PY_TAKES("operator.mod(template: str, values: any) -> str", fo_py_take_percent),
};
// clang-format on

FO_PY_FAMILY(parse_number, "Conversions and formatting", "runtime/python/parse_number.h", parse);
FO_PY_FAMILY(repr, "Conversions and formatting", "runtime/python/repr.h", repr);
FO_PY_FAMILY(format, "Conversions and formatting", "runtime/python/format.h", format);
