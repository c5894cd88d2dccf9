/* codecs.c: encodings, URLs and digests. Rows that are not Python's own serve lift/library/. */
#include "front/python/library.h"

// clang-format off
static const fo_py_function codecs[] = {
    FO_PY_RUNS("str.encode(self: str, /, encoding: str|missing, errors: str|missing) -> bytes", fo_py_str_encode),
    FO_PY_RUNS("bytes(s: str, /, encoding: str, errors: str|missing) -> bytes", fo_py_str_encode),
    FO_PY_RUNS("bytes.decode(self: bytes, /, encoding: str|missing, errors: str|missing) -> str", fo_py_bytes_decode),
    FO_PY_RUNS("str(x: bytes, /, encoding: str, errors: str|missing) -> str", fo_py_bytes_decode),
    FO_PY_RUNS("bytes.hex(self: bytes) -> str", fo_py_bytes_hex),
    FO_PY_RUNS("bytes.fromhex(s: str) -> bytes", fo_py_bytes_fromhex),
    FO_PY_RUNS("percent.encode(s: str|bytes, safe: str) -> str", fo_py_percent_encode),
    FO_PY_RUNS("percent.decode(s: str) -> bytes", fo_py_percent_decode),
    FO_PY_RUNS("base64.encode_with(s: bytes, last: bytes) -> bytes", fo_py_base64_encode),
    FO_PY_RAISES("base64.encode_with(s: None|int|float|str, last: bytes) -> raises TypeError"),
    FO_PY_RUNS("base64.decode_with(s: str|bytes, last: bytes) -> bytes", fo_py_base64_decode),
    FO_PY_RAISES("base64.decode_with(s: None|int|float, last: bytes) -> raises TypeError"),
};

static const fo_py_function urls[] = {
    FO_PY_RUNS("url.split(url: str) -> tuple(str, str, str, str, str)", fo_py_url_split),
    FO_PY_RUNS("url.hostname(host: str) -> str|None", fo_py_url_hostname),
};

static const fo_py_function digests[] = {
    FO_PY_RUNS("digest.new(words: int, data: bytes) -> digest", fo_py_new_digest),
    FO_PY_RAISES("digest.new(words: int, data: None|int|float|str) -> raises TypeError"),
    FO_PY_RUNS("digest.update(self: digest, data: bytes) -> None", fo_py_digest_update),
    FO_PY_RAISES("digest.update(self: digest, data: None|int|float|str) -> raises TypeError"),
    FO_PY_RUNS("digest.digest(self: digest) -> bytes", fo_py_digest_digest),
    FO_PY_RUNS("zlib.crc32(data: bytes, value: int|missing) -> int", fo_py_crc32),
    FO_PY_RUNS("binascii.crc32(data: bytes, value: int|missing) -> int", fo_py_crc32),
};
// clang-format on

FO_PY_FAMILY(codecs, "Encodings and digests", "runtime/python/codecs.h", codecs);
FO_PY_FAMILY(url, "Encodings and digests", "runtime/python/url.h", urls);
FO_PY_FAMILY(digest, "Encodings and digests", "runtime/python/digest.h", digests);
