#include "insight/calls.h"

#include "device/sources.h"
#include "front/sql/function.h"
#include "insight/text.h"

#include <ctype.h>

enum { DEEPEST_CALL = 512 };

static const char syntax[] =
    "hashpartitioning rangepartitioning roundrobinpartitioning hashedrelationbroadcastmode list "
    "arraybuffer wrappedarray arrayseq vector some existencejoin windowspecdefinition "
    "specifiedwindowframe lambdafunction knownfloatingpointnormalized knownnotnull knownnullable "
    "knownnotcontainsnull promote_precision dynamicpruningexpression static_invoke staticinvoke "
    "invoke tryeval";
/* What the plugin takes apart or renames before the table sees it, and older spellings. */
static const char respelled[] =
    "atleastnnulls atleastnnonnulls likeall likeany notlikeall notlikeany ansi_cast try_cast "
    "bloom_filter_agg regrreplacement pivotfirst product replicaterows get "
    "monotonically_increasing_id "
    "spark_partition_id input_file_name input_file_block_start input_file_block_length";
static const char stateful[] = "rand randn random randstr uniform uuid shuffle";
/* The rest of Spark's own, so that any other name is a user's. The tables come before this. */
static const char sparks[] =
    "aes_decrypt aes_encrypt approx_percentile approx_top_k approx_top_k_accumulate "
    "approx_top_k_combine approx_top_k_estimate bitmap_and_agg bitmap_construct_agg bitmap_or_agg "
    "collate count_min_sketch from_avro from_csv from_protobuf from_xml histogram_numeric "
    "hll_sketch_agg hll_sketch_estimate hll_union hll_union_agg is_variant_null java_method "
    "make_interval parse_json percentile_approx reflect schema_of_variant schema_of_variant_agg "
    "sentences theta_difference theta_intersection theta_intersection_agg theta_sketch_agg "
    "theta_sketch_estimate theta_union theta_union_agg to_avro to_csv to_protobuf to_time "
    "to_variant_object to_xml try_reflect try_variant_get variant_explode variant_get xpath "
    "xpath_boolean xpath_double xpath_float xpath_int xpath_long xpath_number xpath_short "
    "xpath_string applyfunctionexpression collationkey collect_top_k divideinterval hivehash "
    "mapobjects multiplyinterval stringsplitsql typeof unwrap_udt v2aggregator checkinvariant";

static bool add_words(fo_index *callees, const char *words, fo_callee callee) {
    for (size_t len; (len = strcspn(words += strspn(words, " \n"), " \n")) > 0; words += len)
        if (!fo_index_put(callees, fo_index_key((fo_str){words, len}), callee)) return false;
    return true;
}

static bool add_family(fo_index *callees, const fo_sql_family *family) {
    fo_str title = fo_str_of(family->title);
    bool parses = fo_mentions(title, "Regular") || fo_mentions(title, "JSON");
    fo_callee callee = parses ? FO_CALLEE_PATTERN : FO_CALLEE_PLAIN;
    for (size_t i = 0; !fo_mentions(title, "UDF") && i < family->count; i++)
        if (!add_words(callees, family->functions[i].name, callee) ||
            !add_words(callees, family->functions[i].sql_name, callee))
            return false;
    return true;
}

bool fo_callees_load(fo_index *callees) {
    const fo_source_file *names = fo_source_files;
    while (strcmp(names->name, "front/sql/names.txt") != 0) names++;
    bool loaded = add_words(callees, sparks, FO_CALLEE_SPARKS) &&
                  add_words(callees, stateful, FO_CALLEE_STATEFUL) &&
                  add_words(callees, respelled, FO_CALLEE_PLAIN) &&
                  add_words(callees, names->text, FO_CALLEE_PLAIN);
    for (size_t i = 0; loaded && fo_sql_family_at(i); i++)
        loaded = add_family(callees, fo_sql_family_at(i));
    return loaded && add_words(callees, syntax, FO_CALLEE_SYNTAX);
}

static fo_callee look_up(const fo_index *callees, fo_str *name) {
    static const char *const phases[] = {"partial_", "merge_", "finalmerge_"};
    for (size_t i = 0; i < FO_COUNT(phases); i++)
        if (fo_starts_with(*name, phases[i])) *name = fo_after(*name, strlen(phases[i]));
    if (!name->len || !(isalpha((unsigned char)*name->data) || strchr("_<", *name->data)))
        return FO_CALLEE_SYNTAX;
    size_t callee = fo_index_get(callees, fo_index_key(*name));
    if (callee != FO_NOWHERE) return (fo_callee)callee;
    /* Spark prints Class.method for its own code; Hive's UDFs are HiveSimpleUDF#their.Class. */
    bool is_method = fo_mentions(*name, ".") && !fo_starts_with(*name, "Hive");
    if (fo_mentions(*name, "Evaluator")) return FO_CALLEE_PATTERN;
    bool is_in_family = fo_starts_with(*name, "kll_") || fo_starts_with(*name, "extractinterval");
    return is_method || is_in_family ? FO_CALLEE_SPARKS : FO_CALLEE_USERS;
}

static bool is_id_at(fo_str text, size_t at) {
    return at + 1 < text.len && text.data[at] == '#' && isdigit((unsigned char)text.data[at + 1]);
}

typedef struct scan {
    const fo_index *callees;
    fo_str text;
    void (*visit)(void *context, const fo_found_call *call);
    void *context;
    fo_str open[DEEPEST_CALL]; /* the name before each bracket that is open */
    size_t depth, reading;     /* the first `reading` of those have a column inside */
} scan;

/* A constant prints without quotes, and a column may be called f(x), but neither has an id inside
 * its brackets. The optimizer has folded any call without one, unless it has state. */
static void close_call(scan *self, size_t at) {
    if (--self->depth >= DEEPEST_CALL) return;
    fo_found_call call = {.name = self->open[self->depth], .has_id = is_id_at(self->text, at + 1)};
    const char *first = call.name.data + call.name.len + 1;
    call.arguments = (fo_str){first, (size_t)(self->text.data + at - first)};
    call.callee = look_up(self->callees, &call.name);
    bool reads_column = self->reading > self->depth;
    self->reading = FO_MIN(self->reading, self->depth);
    if (call.callee == FO_CALLEE_STATEFUL ? reads_column || !call.has_id : reads_column)
        if (call.callee != FO_CALLEE_SYNTAX) self->visit(self->context, &call);
}

void fo_calls_visit(const fo_index *callees, fo_str text,
                    void (*visit)(void *context, const fo_found_call *call), void *context) {
    scan self = {.callees = callees, .text = text, .visit = visit, .context = context};
    size_t name = 0;
    for (size_t at = 0; at < text.len; at++) {
        char c = text.data[at];
        if (c == '(') {
            if (self.depth < DEEPEST_CALL)
                self.open[self.depth] = (fo_str){text.data + name, at - name};
            self.depth++;
        } else if (c == ')' && self.depth > 0) {
            close_call(&self, at);
        } else if (is_id_at(text, at)) {
            self.reading = self.depth;
        } else if (isalnum((unsigned char)c) || (c && strchr("_.$:#<>@", c))) {
            continue;
        }
        name = at + 1;
    }
    while (self.depth > 0) close_call(&self, text.len);
}
