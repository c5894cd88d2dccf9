/* digest.h: hashlib's objects, and CRC-32.
 *
 * DIGEST  word: the message, which is kept whole and hashed when its digest is asked for; extra:
 *         the algorithm, as runtime/digest.h knows it. */
#ifndef FO_RUNTIME_PYTHON_DIGEST_H
#define FO_RUNTIME_PYTHON_DIGEST_H

#include "runtime/digest.h"
#include "runtime/python/str.h"

FO_INLINE fo_object fo_py_new_digest(fo_row *row, fo_object words, fo_object data) {
    fo_object *message = (fo_object *)fo_py_alloc(row, 1);
    if (!message) return fo_py_missing();
    *message = data;
    return fo_py_pointer(FO_PY_DIGEST, message, 0, (int32_t)words.word);
}

FO_INLINE fo_object fo_py_digest_update(fo_row *row, fo_object self, fo_object more) {
    fo_object *message = FO_PY_TARGET(fo_object, self);
    *message = fo_py_str_add(row, *message, more);
    return fo_py_none();
}

FO_INLINE fo_object fo_py_digest_digest(fo_row *row, fo_object self) {
    return fo_py_bytes(fo_digest(row, fo_py_text(*FO_PY_TARGET(fo_object, self)), self.extra));
}

FO_INLINE fo_object fo_py_crc32(fo_row *row, fo_object bytes, fo_object start) {
    uint32_t earlier = start.tag == FO_PY_MISSING ? 0 : (uint32_t)start.word;
    return fo_py_int(fo_crc32_after(fo_py_text(bytes), earlier));
}

#endif
