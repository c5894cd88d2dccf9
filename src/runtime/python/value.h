/* value.h: Python's values inside a kernel.
 *
 * Every value is an fo_object. The front end works out which tags each may have and calls the
 * routine for those, so where a type is certain the C compiler drops the tag. What a value points
 * to is in its row's scratch memory, a column, or a parameter, and nothing is ever freed.
 *
 * A routine of the library takes the row and then a value for each parameter, `missing` for one
 * that the caller left out, and returns a value. One that gives the row up returns fo_py_missing().
 */
#ifndef FO_RUNTIME_PYTHON_VALUE_H
#define FO_RUNTIME_PYTHON_VALUE_H

#include "runtime/bits.h"
#include "runtime/row.h"

/*      tag        in a signature   what the fo_object holds */
#define FO_PY_TAGS(TAG)                                                                            \
    TAG(MISSING, "missing") /* nothing: an unbound variable or an absent argument */               \
    TAG(NONE, "None")                                                                              \
    TAG(BOOL, "bool")     /* word: 0 or 1 */                                                       \
    TAG(INT, "int")       /* word; a result that outgrows it defers */                             \
    TAG(FLOAT, "float")   /* word: its bits */                                                     \
    TAG(STR, "str")       /* word, size: valid UTF-8; extra: 1 if known to be ASCII */             \
    TAG(BYTES, "bytes")   /* word, size */                                                         \
    TAG(TUPLE, "tuple")   /* word: its items; size: how many */                                    \
    TAG(RECORD, "record") /* a tuple whose fields the front end knows by name, like a Row */       \
    TAG(LIST, "list")     /* word: an fo_py_list */                                                \
    TAG(DICT, "dict")     /* see dict.h for these three */                                         \
    TAG(SET, "set")                                                                                \
    TAG(VIEW, "view")                                                                              \
    TAG(RANGE, "range") /* word: its start; size: its length; extra: its step */                   \
    TAG(DATE, "date")   /* word: days from 1970; see datetime.h for the next three */              \
    TAG(DATETIME, "datetime")                                                                      \
    TAG(TIME, "time")                                                                              \
    TAG(TIMEDELTA, "timedelta")                                                                    \
    TAG(DECIMAL, "Decimal")                                                                        \
    TAG(MATCH, "Match")                                                                            \
    TAG(DIGEST, "digest")                                                                          \
    TAG(FLOAT64, "float64") /* see numpy.h for these seven */                                      \
    TAG(INT64, "int64")                                                                            \
    TAG(INT32, "int32")                                                                            \
    TAG(BOOL_, "bool_")                                                                            \
    TAG(NDARRAY, "ndarray")                                                                        \
    TAG(DENSE, "DenseVector")                                                                      \
    TAG(SPARSE, "SparseVector")                                                                    \
    TAG(EXCEPTION, "exception") /* word: the bits of its class and of those above that */          \
    TAG(STATIC, "static")       /* a function, iterator or the like. word: the front end's number  \
                                   for it; size: which instance of it */

typedef enum fo_py_tag {
#define FO_PY_TAG_NAME(name, label) FO_PY_##name,
    FO_PY_TAGS(FO_PY_TAG_NAME)
#undef FO_PY_TAG_NAME
        FO_PY_TAG_COUNT
} fo_py_tag;

/* An exception matches a class if it has all of that class's bits. */
#define FO_PY_EXCEPTIONS(CLASS)                                                                    \
    CLASS(BaseException, 0)                                                                        \
    CLASS(Exception, 1)                                                                            \
    CLASS(TypeError, 1 | 1 << 1)                                                                   \
    CLASS(AttributeError, 1 | 1 << 2)                                                              \
    CLASS(AssertionError, 1 | 1 << 3)                                                              \
    CLASS(StopIteration, 1 | 1 << 4)                                                               \
    CLASS(RuntimeError, 1 | 1 << 5)                                                                \
    CLASS(SyntaxError, 1 | 1 << 6)                                                                 \
    CLASS(LookupError, 1 | 1 << 7)                                                                 \
    CLASS(IndexError, FO_PY_LookupError | 1 << 8)                                                  \
    CLASS(KeyError, FO_PY_LookupError | 1 << 9)                                                    \
    CLASS(ArithmeticError, 1 | 1 << 10)                                                            \
    CLASS(ZeroDivisionError, FO_PY_ArithmeticError | 1 << 11)                                      \
    CLASS(OverflowError, FO_PY_ArithmeticError | 1 << 12)                                          \
    CLASS(InvalidOperation, FO_PY_ArithmeticError | 1 << 13)                                       \
    CLASS(ValueError, 1 | 1 << 14)                                                                 \
    CLASS(JSONDecodeError, FO_PY_ValueError | 1 << 15)                                             \
    CLASS(UnicodeError, FO_PY_ValueError | 1 << 16)                                                \
    CLASS(UnicodeDecodeError, FO_PY_UnicodeError | 1 << 17)                                        \
    CLASS(UnicodeEncodeError, FO_PY_UnicodeError | 1 << 18)                                        \
    CLASS(OSError, 1 | 1 << 19)

typedef enum fo_py_exception {
#define FO_PY_CLASS_NAME(name, bits) FO_PY_##name = (bits),
    FO_PY_EXCEPTIONS(FO_PY_CLASS_NAME)
#undef FO_PY_CLASS_NAME
} fo_py_exception;

typedef struct fo_py_list {
    fo_object *items;
    int32_t count, capacity;
} fo_py_list;

FO_INLINE fo_object fo_py_missing(void) { return fo_object_of(FO_PY_MISSING, 0, 0, 0); }
FO_INLINE fo_object fo_py_none(void) { return fo_object_of(FO_PY_NONE, 0, 0, 0); }
FO_INLINE fo_object fo_py_bool(bool x) { return fo_object_of(FO_PY_BOOL, x, 0, 0); }
FO_INLINE fo_object fo_py_int(int64_t x) { return fo_object_of(FO_PY_INT, x, 0, 0); }

/* Far enough from overflow that adding small constants needs no check. Every range starts at one.
 */
FO_INLINE bool fo_py_is_count(int64_t x) { return x >= -(1LL << 62) && x <= 1LL << 62; }

FO_INLINE fo_object fo_py_float(double x) {
    return fo_object_of(FO_PY_FLOAT, (int64_t)fo_f64_bits(x), 0, 0);
}

FO_INLINE fo_object fo_py_pointer(int32_t tag, const void *to, int32_t size, int32_t extra) {
    return fo_object_of(tag, (int64_t)(uintptr_t)to, size, extra);
}

FO_INLINE fo_object fo_py_str(fo_text text, bool is_ascii) {
    return fo_py_pointer(FO_PY_STR, text.data, text.size, is_ascii);
}

FO_INLINE fo_object fo_py_bytes(fo_text text) {
    return fo_py_pointer(FO_PY_BYTES, text.data, text.size, 0);
}

#define FO_PY_TARGET(type, object) ((type *)(uintptr_t)(object).word)

FO_INLINE double fo_py_f64(fo_object x) { return fo_f64_of((uint64_t)x.word); }
FO_INLINE fo_text fo_py_text(fo_object x) {
    return fo_text_of(FO_PY_TARGET(const uint8_t, x), x.size);
}
FO_INLINE bool fo_py_has_tag(fo_object x, int32_t tags) { return tags >> x.tag & 1; }

FO_INLINE fo_object fo_py_retag(fo_object x, int32_t tag) {
    return fo_object_of(tag, x.word, x.size, x.extra);
}

/* Python's own number for one of NumPy's. */
FO_INLINE fo_object fo_py_plain(fo_object x) {
    if (x.tag == FO_PY_FLOAT64) return fo_py_retag(x, FO_PY_FLOAT);
    if (x.tag == FO_PY_INT64 || x.tag == FO_PY_INT32) return fo_py_retag(x, FO_PY_INT);
    return x.tag == FO_PY_BOOL_ ? fo_py_retag(x, FO_PY_BOOL) : x;
}

/* The items of a tuple, record or list. */
FO_INLINE fo_object *fo_py_items(fo_object x) {
    return x.tag == FO_PY_LIST ? FO_PY_TARGET(fo_py_list, x)->items : FO_PY_TARGET(fo_object, x);
}

FO_INLINE int32_t fo_py_count(fo_object x) {
    return x.tag == FO_PY_LIST ? FO_PY_TARGET(fo_py_list, x)->count : x.size;
}

/* Only where CPython surely raises exactly this class, in every version: a handler may catch it. */
FO_INLINE fo_object fo_py_raise(fo_row *row, uint32_t exception) {
    row->raised = exception;
    fo_row_fail(row);
    return fo_py_missing();
}

/* Always safe: Python answers the row. */
FO_INLINE fo_object fo_py_defer(fo_row *row) {
    fo_row_defer(row);
    return fo_py_missing();
}

FO_INLINE bool fo_py_gave_up(const fo_row *row) { return row->verdict != FO_ROW_KEPT; }

/* Room for `count` values, or for a struct that takes no more; NULL after asking for a retry. */
FO_INLINE fo_object *fo_py_alloc(fo_row *row, int64_t count) {
    int64_t size = FO_MIN(count, INT32_MAX) * (int64_t)sizeof(fo_object);
    return (fo_object *)fo_row_alloc_aligned(row, size);
}

/* The caller sets the items. */
FO_INLINE fo_object fo_py_new_tuple(fo_row *row, int32_t count) {
    fo_object *items = fo_py_alloc(row, count);
    return fo_py_gave_up(row) ? fo_py_missing() : fo_py_pointer(FO_PY_TUPLE, items, count, 0);
}

FO_INLINE fo_object fo_py_new_list(fo_row *row, int32_t count) {
    fo_py_list *dead = (fo_py_list *)row->dead_list;
    row->dead_list = NULL;
    if (dead && dead->capacity >= count) { /* scratch no longer bounds the work, so fuel must */
        dead->count = count;
        return fo_row_spend(row, count / 16) ? fo_py_pointer(FO_PY_LIST, dead, 0, 0)
                                             : fo_py_missing();
    }
    fo_object *memory = fo_py_alloc(row, 1 + (int64_t)count);
    if (!memory) return fo_py_missing();
    fo_py_list list = {memory + 1, count, count};
    *(fo_py_list *)memory = list;
    return fo_py_pointer(FO_PY_LIST, memory, 0, 0);
}

FO_ROUTINE fo_object *fo_py_move_items(fo_object *to, const fo_object *from, int32_t count) {
    FO_ROLLED for (int32_t i = 0; i < count; i++) to[i] = from[i];
    return to;
}

/* The list that was made last grows where it lies. */
FO_INLINE fo_object fo_py_append(fo_row *row, fo_object self, fo_object item) {
    fo_py_list *list = FO_PY_TARGET(fo_py_list, self);
    if (!FO_LIKELY(list->count < list->capacity)) {
        bool is_last = (uint8_t *)(list->items + list->capacity) == row->free;
        int32_t added = is_last ? 2 + list->capacity / 2 : 4 + list->capacity;
        fo_object *memory = is_last ? (fo_object *)fo_row_alloc(row, added * (int64_t)sizeof item)
                                    : fo_py_alloc(row, list->capacity + added);
        if (!memory) return fo_py_missing();
        if (!is_last) list->items = fo_py_move_items(memory, list->items, list->count);
        list->capacity += added;
    }
    list->items[list->count++] = item;
    return fo_py_none();
}

#endif
