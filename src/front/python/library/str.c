/* str.c: the operators and methods of str and bytes. */
#include "front/python/library/str.h"

#include "front/python/state.h"

#define STR_FILE "runtime/python/str.h"

fo_py_value fo_py_concatenate(fo_py *py, size_t count, const fo_py_argument *parts) {
    if (count == 1) return parts[0].value;
    fo_ir *ir = fo_py_ir(py);
    fo_routine add_size = {STR_FILE, "fo_py_add_size", 0},
               append = {STR_FILE, "fo_py_append_str", 0};
    fo_reg size = fo_ir_const(ir, FO_I64, 0);
    for (size_t i = 0; i < count; i++) {
        if (!parts[i].value.type.tags) return parts[i].value;
        size = fo_ir_call(ir, add_size, FO_I64, 0, FO_REGS(size, parts[i].value.reg));
    }
    fo_reg out = fo_py_run(py, STR_FILE, "fo_py_reserve_str", FO_OBJECT, FO_REGS(size));
    for (size_t i = 0; i < count; i++)
        out = fo_ir_call(ir, append, FO_OBJECT, 0, FO_REGS(out, parts[i].value.reg));
    return (fo_py_value){out, fo_py_vague(PY_STR)};
}

static bool take_parts(fo_py *py, size_t count, const fo_py_argument *args, fo_py_value *out) {
    for (size_t i = 0; i < count; i++)
        if (args[i].value.type.tags != PY_STR) return false;
    *out = fo_py_concatenate(py, count, args);
    return true;
}

static fo_py_value lower_character(const fo_py_call_site *call) {
    fo_py *py = call->py;
    fo_ir *ir = fo_py_ir(py);
    fo_reg s = call->args[0].reg, index = call->args[1].reg;
    fo_py_choice choice = fo_py_choose(py);
    choice.next = fo_ir_label(ir);
    fo_routine is_ascii = {call->file, "fo_py_is_surely_ascii", 0},
               seek = {call->file, "fo_py_seek", 0};
    fo_ir_jump_unless(ir, fo_ir_call(ir, is_ascii, FO_BOOL, 0, FO_REGS(s)), choice.next);
    fo_reg item = fo_py_run(py, call->file, "fo_py_narrow_item", FO_OBJECT, FO_REGS(s, index));
    fo_py_then(&choice, (fo_py_value){item, call->result});

    fo_reg cursor = fo_ir_register(ir, FO_OBJECT), its_index = fo_ir_register(ir, FO_OBJECT);
    fo_ir_move(ir, cursor,
               fo_ir_call(ir, seek, FO_OBJECT, 0, FO_REGS(s, index, cursor, its_index)));
    fo_ir_move(ir, its_index, index);
    item = fo_py_run(py, call->file, "fo_py_sought", FO_OBJECT, FO_REGS(s, cursor));
    fo_py_then(&choice, (fo_py_value){item, call->result});
    return fo_py_chosen(&choice);
}

#define END "int|None|missing"

// clang-format off
static const fo_py_function sequence[] = {
    FO_PY_RUNS("len(x: str|bytes) -> count", fo_py_str_len),
    FO_PY_LOWERS("operator.getitem(s: str, index: int) -> str", lower_character),
    FO_PY_RUNS("operator.getitem(s: bytes, index: int) -> count", fo_py_narrow_item),
    FO_PY_RAISES("operator.getitem(s: str|bytes, index: None|float|str) -> raises TypeError"),
    FO_PY_RUNS("operator.getslice(s: str, start: int|None, stop: int|None, step: None) -> str", fo_py_str_slice),
    FO_PY_RUNS("operator.getslice(s: str, start: int|None, stop: int|None, step: int) -> str", fo_py_str_stride),
    FO_PY_RUNS("operator.getslice(s: bytes, start: int|None, stop: int|None, step: None) -> bytes", fo_py_str_slice),
    FO_PY_RUNS("operator.getslice(s: bytes, start: int|None, stop: int|None, step: int) -> bytes", fo_py_str_stride),
    FO_PY_RUNS("operator.add(a: str, b: str) -> str", fo_py_str_add),
    FO_PY_RUNS("operator.add(a: bytes, b: bytes) -> bytes", fo_py_str_add),
    FO_PY_RAISES("operator.add(a: str|bytes, b: None|int|float|str|bytes|tuple|list|dict) -> raises TypeError"),
    FO_PY_TAKES("operator.concat_all(*parts: str) -> str", take_parts),
    FO_PY_RUNS("operator.mul(s: str, times: int) -> str", fo_py_str_repeat),
    FO_PY_RUNS("operator.mul(times: int, s: str) -> str", fo_py_str_repeated),
    FO_PY_RUNS("operator.mul(s: bytes, times: int) -> bytes", fo_py_str_repeat),
    FO_PY_RAISES("operator.mul(s: str|bytes, times: None|float|str) -> raises TypeError"),
    FO_PY_RUNS("str.join(self: str, parts: iterable) -> str", fo_py_str_join),
    FO_PY_RAISES("str.join(self: str, parts: None|int|float) -> raises TypeError"),
    FO_PY_RUNS("str.isascii(self: str) -> bool", fo_py_str_isascii),
    FO_PY_RUNS("ord(c: str|bytes) -> count", fo_py_ord),
    FO_PY_RAISES("ord(c: None|int|float) -> raises TypeError"),
    FO_PY_RUNS("chr(point: int) -> str", fo_py_chr),
    FO_PY_RAISES("chr(point: None|float|str) -> raises TypeError"),
};

static const fo_py_function search[] = {
    FO_PY_RUNS("operator.contains(s: str, part: str) -> bool", fo_py_str_contains),
    FO_PY_RUNS("operator.contains(s: bytes, part: bytes) -> bool", fo_py_str_contains),
    FO_PY_RAISES("operator.contains(s: str, part: None|int|float|bytes|tuple|list) -> raises TypeError"),
    FO_PY_RUNS("str.find(self: str, part: str, start: " END ", end: " END ") -> int", fo_py_str_find),
    FO_PY_RUNS("str.rfind(self: str, part: str, start: " END ", end: " END ") -> int", fo_py_str_rfind),
    FO_PY_RUNS("str.index(self: str, part: str, start: " END ", end: " END ") -> int", fo_py_str_index),
    FO_PY_RUNS("str.rindex(self: str, part: str, start: " END ", end: " END ") -> int", fo_py_str_rindex),
    FO_PY_RUNS("str.count(self: str, part: str, start: " END ", end: " END ") -> int", fo_py_str_count),
    FO_PY_RUNS("str.startswith(self: str, prefix: str|tuple, start: " END ", end: " END ") -> bool", fo_py_str_startswith),
    FO_PY_RUNS("str.endswith(self: str, suffix: str|tuple, start: " END ", end: " END ") -> bool", fo_py_str_endswith),
    FO_PY_RUNS("str.removeprefix(self: str, prefix: str) -> str", fo_py_str_removeprefix),
    FO_PY_RUNS("str.removesuffix(self: str, suffix: str) -> str", fo_py_str_removesuffix),
    FO_PY_RUNS("str.replace(self: str, old: str, new: str, count: int|missing) -> str", fo_py_str_replace),
    FO_PY_RUNS("str.partition(self: str, sep: str) -> tuple(str, str, str)", fo_py_str_partition),
    FO_PY_RUNS("str.rpartition(self: str, sep: str) -> tuple(str, str, str)", fo_py_str_rpartition),
    FO_PY_RUNS("bytes.find(self: bytes, part: bytes, start: " END ", end: " END ") -> int", fo_py_str_find),
    FO_PY_RUNS("bytes.startswith(self: bytes, prefix: bytes|tuple, start: " END ", end: " END ") -> bool", fo_py_str_startswith),
    FO_PY_RUNS("bytes.endswith(self: bytes, suffix: bytes|tuple, start: " END ", end: " END ") -> bool", fo_py_str_endswith),
    FO_PY_RUNS("bytes.replace(self: bytes, old: bytes, new: bytes, count: int|missing) -> bytes", fo_py_str_replace),
};

static const fo_py_function split[] = {
    FO_PY_RUNS("str.strip(self: str, chars: str|None|missing) -> str", fo_py_str_strip),
    FO_PY_RUNS("str.lstrip(self: str, chars: str|None|missing) -> str", fo_py_str_lstrip),
    FO_PY_RUNS("str.rstrip(self: str, chars: str|None|missing) -> str", fo_py_str_rstrip),
    FO_PY_RUNS("str.split(self: str, /, sep: str|None|missing, maxsplit: int|missing) -> list[str]", fo_py_str_split),
    FO_PY_RUNS("str.rsplit(self: str, /, sep: str|None|missing, maxsplit: int|missing) -> list[str]", fo_py_str_rsplit),
    FO_PY_RUNS("str.splitlines(self: str, /, keepends: bool|missing) -> list[str]", fo_py_str_splitlines),
    FO_PY_RUNS("bytes.split(self: bytes, /, sep: bytes, maxsplit: int|missing) -> list[bytes]", fo_py_str_split),
};

static const fo_py_function pad[] = {
    FO_PY_RUNS("str.ljust(self: str, width: int, fill: str|missing) -> str", fo_py_str_ljust),
    FO_PY_RUNS("str.rjust(self: str, width: int, fill: str|missing) -> str", fo_py_str_rjust),
    FO_PY_RUNS("str.center(self: str, width: int, fill: str|missing) -> str", fo_py_str_center),
    FO_PY_RUNS("str.zfill(self: str, width: int) -> str", fo_py_str_zfill),
};

static const fo_py_function translate[] = {
    FO_PY_RUNS("str.translate(self: str, table: dict) -> str", fo_py_str_translate),
};

/* For lift/library/unicode.py, which has the methods and their tables. */
static const fo_py_function unicode[] = {
    FO_PY_RUNS("unicode.map(s: str, table: bytes) -> str", fo_py_unicode_map),
    FO_PY_RUNS("unicode.lower(s: str, table: bytes) -> str", fo_py_unicode_lower),
    FO_PY_RUNS("unicode.upper(s: str, table: bytes) -> str", fo_py_unicode_upper),
    FO_PY_RUNS("unicode.title(s: str, title: bytes, lower: bytes, cased: bytes) -> str", fo_py_unicode_title),
    FO_PY_RUNS("unicode.any(s: str, table: bytes) -> bool", fo_py_unicode_any),
    FO_PY_RUNS("unicode.all(s: str, table: bytes) -> bool", fo_py_unicode_all),
};
// clang-format on

FO_PY_FAMILY(str, "Strings", "runtime/python/str.h", sequence);
FO_PY_FAMILY(str_search, "Strings", "runtime/python/str_search.h", search);
FO_PY_FAMILY(str_split, "Strings", "runtime/python/str_split.h", split);
FO_PY_FAMILY(str_pad, "Strings", "runtime/python/str_pad.h", pad);
FO_PY_FAMILY(str_translate, "Strings", "runtime/python/str_translate.h", translate);
FO_PY_FAMILY(unicode, "Strings", "runtime/python/unicode.h", unicode);
