/* encoding.c: digests, and text that encodes bytes and numbers. */
#include "front/sql/function.h"

#include "runtime/digest.h"
#include "runtime/recode.h"

#include <string.h>
#include <strings.h>

static fo_sql_value digest(const fo_sql_call *call, int64_t words) {
    fo_reg algorithm = fo_ir_const(call->ir, FO_I32, words);
    return fo_sql_apply_routine_to(call, 0, FO_REGS(algorithm));
}

static fo_sql_value md5(const fo_sql_call *call) { return digest(call, FO_MD5); }
static fo_sql_value sha1(const fo_sql_call *call) { return digest(call, FO_SHA1); }

static fo_sql_value sha2(const fo_sql_call *call) {
    int64_t bits = fo_node_int(fo_sql_constant_arg(call, 1, "length"), 0);
    if (bits != 0 && bits != 224 && bits != 256 && bits != 384 && bits != 512)
        fo_sql_refuse(call->sql, "%s does not know its length", call->sql_name);
    return digest(call, bits ? bits / 32 : FO_SHA256);
}

/* The last two arguments are settings for other character sets, and for what Spark answers. */
static fo_sql_value in_charset(const fo_sql_call *call) {
    enum { ALL = 0x110000 };
    static const struct {
        const char *name;
        int32_t width, limit, order;
    } charsets[] = {{"utf-8", 0, 0, 0},
                    {"us-ascii", 1, 0x80, FO_BIG_ENDIAN},
                    {"iso-8859-1", 1, 0x100, FO_BIG_ENDIAN},
                    {"utf-16", 2, ALL, FO_MARKED},
                    {"utf-16be", 2, ALL, FO_BIG_ENDIAN},
                    {"utf-16le", 2, ALL, FO_LITTLE_ENDIAN},
                    {"utf-32", 4, ALL, FO_BIG_ENDIAN}};
    const fo_node *name = fo_sql_constant_arg(call, 1, "character set");
    for (size_t i = 0; name && i < FO_COUNT(charsets); i++) {
        if (name->atom.len != strlen(charsets[i].name) ||
            strcasecmp(name->atom.data, charsets[i].name) != 0)
            continue;
        if (charsets[i].width == 0) {
            fo_sql_value text = fo_sql_arg(call, 0);
            fo_routine check = {call->file, "fo_require_utf8", FO_FALLIBLE};
            return fo_sql_apply(call, check, text.valid, FO_REGS(text.value));
        }
        fo_reg width = fo_ir_const(call->ir, FO_I32, charsets[i].width);
        fo_reg limit = fo_ir_const(call->ir, FO_I32, charsets[i].limit);
        fo_reg order = fo_ir_const(call->ir, FO_I32, charsets[i].order);
        return fo_sql_apply_routine_to(call, 0, FO_REGS(width, limit, order));
    }
    fo_sql_refuse(call->sql, "%s does not support its character set", call->sql_name);
    return fo_sql_variable(call->sql, call->type);
}

static fo_sql_value of_own_width(const fo_sql_call *call) {
    fo_rep rep = fo_sql_type_rep(fo_sql_type_of(call->sql, call->args));
    fo_reg width = fo_ir_const(call->ir, FO_I32, fo_rep_width(rep));
    return fo_sql_apply_routine(call, FO_REGS(width));
}

enum { MAY_BE_NULL = FO_ALLOCATES | FO_NULL_ON_FAILURE };

// clang-format off
static const fo_sql_function digests[] = {
    FO_ADAPTS("Md5",  "md5",   T_STRING, (T_BINARY),        md5, fo_hex_digest,  FO_ALLOCATES, "In hex."),
    FO_ADAPTS("Sha1", "sha1",  T_STRING, (T_BINARY),        sha1, fo_hex_digest, FO_ALLOCATES, "In hex; also sha."),
    FO_ADAPTS("Sha2", "sha2",  T_STRING, (T_BINARY, T_INT), sha2, fo_hex_digest, FO_ALLOCATES, "In hex. The length is a constant."),
    FO_CALLS("Crc32", "crc32", T_BIGINT, (T_BINARY),        fo_crc32,            0,            "As zlib's."),
};

static const fo_sql_function encodings[] = {
    FO_CALLS("Bin",                  "bin",        T_STRING, (T_BIGINT),                                 fo_bin,                    FO_ALLOCATES,                       "In two's complement."),
    FO_CALLS("Hex",                  "hex",        T_STRING, (T_BIGINT),                                 fo_hex_number,             FO_ALLOCATES,                       "In capitals."),
    FO_CALLS("Hex",                  "hex",        T_STRING, (T_TEXT),                                   fo_hex,                    FO_ALLOCATES,                       ""),
    FO_CALLS("Unhex",                "unhex",      T_BINARY, (T_STRING),                                 fo_unhex,                  FO_ALLOCATES | FO_NULL_UNLESS_ANSI, "In either case; also to_binary and try_to_binary."),
    FO_CALLS("Conv",                 "conv",       T_STRING, (T_STRING, T_INT, T_INT),                   fo_conv,                   MAY_BE_NULL | FO_WITH_MODE,         "Between bases from 2 to 36."),
    FO_CALLS("Base64.encode",        "base64",     T_STRING, (T_BINARY, T_BOOLEAN),                      fo_base64,                 FO_ALLOCATES,                       "In lines, if Spark's setting says so."),
    FO_CALLS("UnBase64",             "unbase64",   T_BINARY, (T_STRING),                                 fo_unbase64,               FO_ALLOCATES,                       "Spark answers where there are stray characters."),
    FO_ADAPTS("Encode.encode",       "encode",     T_BINARY, (T_STRING, T_STRING, T_BOOLEAN, T_BOOLEAN), in_charset, fo_encode,     FO_ALLOCATES,                       "The character set is a constant: UTF-8, UTF-16, UTF-32, US-ASCII or ISO-8859-1."),
    FO_ADAPTS("StringDecode.decode", "decode",     T_STRING, (T_BINARY, T_STRING, T_BOOLEAN, T_BOOLEAN), in_charset, fo_decode,     FO_ALLOCATES,                       "As encode."),
    FO_CALLS("UrlCodec.encode",      "url_encode", T_STRING, (T_STRING),                                 fo_url_encode,             FO_ALLOCATES,                       "A space becomes +."),
    FO_CALLS("UrlCodec.decode",      "url_decode", T_STRING, (T_STRING, T_BOOLEAN),                      fo_url_decode,             MAY_BE_NULL,                        "Also try_url_decode."),
    FO_ADAPTS("Cast",                "cast",       T_BINARY, (T_INTEGRAL),                               of_own_width, fo_bytes_of, FO_ALLOCATES,                       "The highest byte first."),
};
// clang-format on

FO_FAMILY(digest, "Bits and hashes", "runtime/digest.h", digests);
FO_FAMILY(encoding, "Encodings", "runtime/recode.h", encodings);
