/* datetime.c: the `datetime` module. A time zone is None or timezone.utc, but a parsed text may
 * give a datetime any fixed offset. */
#include "front/python/library.h"
#include "front/python/state.h"
#include "front/zone.h"
#include "runtime/python/time_layout.h"

#include <string.h>

#define ARITHMETIC "runtime/python/datetime.h"
#define PARSING "runtime/python/time_parse.h"
#define LAYOUT "runtime/python/time_layout.h"
#define FORMATTING "runtime/python/time_format.h"
#define TIMESTAMPS "runtime/python/timestamps.h"

/* A row whose routine needs something checked, or passed, first. */
#define CHECKED(signature, routine, lower) {signature, #routine, lower, NULL}

/* `first` is an argument ahead of the call's own, or 0. */
static fo_py_value run_in(const fo_py_call_site *call, const char *file, fo_reg first) {
    fo_reg regs[FO_PY_MAX_PARAMETERS + 1] = {first};
    size_t count = first != 0;
    for (size_t i = 0; i < call->count; i++) {
        regs[count++] = call->args[i].reg;
        FO_EACH_ORIGIN (origin, call->py, &call->args[i].type) {
            bool is_utc = fo_node_is(origin->constant, "builtin") &&
                          fo_node_is(fo_node_at(origin->constant, 1), "datetime.timezone.utc");
            if (origin->tag == FO_PY_STATIC && !is_utc)
                fo_py_refuse(call->py, "the only time zone that compiles is timezone.utc");
        }
    }
    return (fo_py_value){fo_py_run(call->py, file, call->function->routine, FO_OBJECT, count, regs),
                         call->result};
}

static fo_py_value with_utc(const fo_py_call_site *call) { return run_in(call, ARITHMETIC, 0); }
static fo_py_value with_timestamps(const fo_py_call_site *call) {
    return run_in(call, TIMESTAMPS, 0);
}
static fo_py_value with_formatting(const fo_py_call_site *call) {
    return run_in(call, FORMATTING, 0);
}

static fo_py_value with_local_zone(const fo_py_call_site *call) {
    return run_in(call, TIMESTAMPS,
                  fo_zone_param(fo_py_ir(call->py), fo_node_find(fo_py_unit(call->py), "zone")));
}

static fo_py_value with_strftime_format(const fo_py_call_site *call) {
    FO_EACH_ORIGIN (format, call->py, &call->args[1].type) {
        for (const char *at = fo_node_name(fo_node_at(format->constant, 1));
             (at = strchr(at, '%')) && at[1]; at += 2)
            if (!strchr("YymdjHIMSfwuVpaAbBz%-", at[1]))
                fo_py_refuse(call->py, "%%%c is not supported in strftime", at[1]);
    }
    return run_in(call, FORMATTING, 0);
}

/* Each directive is known, and no two set one field. */
static bool is_plain_format(fo_str format) {
    static const char letters[] = "YymbBdHIMSfzpaA", fields[] = "001112334567899";
    unsigned seen = 0;
    for (const char *at = format.data; (at = strchr(at, '%')); at += 2) {
        if (at[1] == '%') continue;
        const char *letter = at[1] ? strchr(letters, at[1]) : NULL;
        unsigned field = letter ? 1U << (fields[letter - letters] - '0') : 0;
        if (!letter || seen & field) return false;
        seen |= field;
    }
    return strlen(format.data) == format.len;
}

static void expect(fo_py_shape *shapes, size_t at, uint8_t byte, uint8_t most_difference) {
    shapes[at / 8].expected |= (uint64_t)byte << at % 8 * 8;
    shapes[at / 8].slack |= (uint64_t)(0x7f - most_difference) << at % 8 * 8;
}

/* As runtime/python/time_layout.h describes it; 0 if the format has none. */
static int64_t lay_out(const char *format, fo_py_shape *shapes) {
    static const char letters[] = FO_PY_LAYOUT_LETTERS;
    int64_t layout = 0;
    size_t size = 0;
    for (const char *at = format; *at; at++) {
        if (size + 4 > FO_PY_LONGEST_LAYOUT || (uint8_t)*at >= 0x80) return 0;
        if (*at != '%') {
            expect(shapes, size++, (uint8_t)*at, 0);
            continue;
        }
        const char *letter = *++at ? strchr(letters, *at) : NULL;
        if (!letter) return 0;
        layout |= (int64_t)(size + 1) << 8 * (letter - letters);
        for (int left = *at == 'Y' ? 4 : *at == 'b' ? 3 : 2; left > 0; left--)
            expect(shapes, size++, '0', *at == 'b' ? 0x7f : 9);
    }
    return layout | (int64_t)size << 56;
}

static fo_py_value with_strptime_format(const fo_py_call_site *call) {
    if (call->args[1].type.vague)
        fo_py_refuse(call->py, "strptime needs a constant format, or one of a few");
    FO_EACH_ORIGIN (origin, call->py, &call->args[1].type) {
        fo_str format = fo_node_at(origin->constant, 1)->atom;
        if (!is_plain_format(format))
            fo_py_refuse(call->py, "strptime is not supported with the format '%s'", format.data);
    }
    fo_py *py = call->py;
    fo_py_shape *shapes = FO_NEW(fo_py_ir(py)->arena, fo_py_shape, FO_PY_LONGEST_LAYOUT / 8);
    const fo_node *only = fo_node_at(fo_py_constant_of(py, call->args[1]), 1);
    int64_t layout = shapes && only ? lay_out(fo_node_name(only), shapes) : 0;
    if (!layout) return run_in(call, PARSING, 0);
    fo_bytes bytes = {(const uint8_t *)shapes, FO_PY_LONGEST_LAYOUT / 8 * sizeof *shapes};
    return (fo_py_value){fo_py_run(py, LAYOUT, "fo_py_strptime_laid", FO_OBJECT,
                                   FO_REGS(call->args[0].reg, call->args[1].reg,
                                           fo_ir_const(fo_py_ir(py), FO_I64, layout),
                                           fo_ir_text_param(fo_py_ir(py), bytes))),
                         call->result};
}

static fo_py_value lower_from_iso(const fo_py_call_site *call) {
    fo_ir *ir = fo_py_ir(call->py);
    int64_t minor = fo_node_int(fo_node_at(fo_node_find(fo_py_unit(call->py), "python"), 2), 0);
    fo_reg with_time = fo_ir_const(ir, FO_BOOL, call->result.tags == PY_DATETIME),
           takes_z = fo_ir_const(ir, FO_BOOL, minor >= 11);
    return (fo_py_value){fo_py_run(call->py, PARSING, "fo_py_from_iso", FO_OBJECT,
                                   FO_REGS(call->args[0].reg, with_time, takes_z)),
                         call->result};
}

static fo_py_value lower_isocalendar(const fo_py_call_site *call) {
    static const char *const routines[] = {"fo_py_iso_year", "fo_py_iso_week", "fo_py_isoweekday"};
    const fo_str names[] = {fo_str_of("year"), fo_str_of("week"), fo_str_of("weekday")};
    fo_py_value fields[FO_COUNT(routines)];
    for (size_t i = 0; i < FO_COUNT(routines); i++)
        fields[i] = (fo_py_value){
            fo_py_run(call->py, ARITHMETIC, routines[i], FO_OBJECT, FO_REGS(call->args[0].reg)),
            fo_py_vague(PY_INT)};
    return fo_py_build(call->py, routines, FO_PY_RECORD, FO_COUNT(fields), fields, names);
}

static fo_py_value lower_str(const fo_py_call_site *call) {
    fo_reg space = fo_py_literal(call->py, "(str \" \")").reg;
    return (fo_py_value){fo_py_run(call->py, FORMATTING, "fo_py_isoformat", FO_OBJECT,
                                   FO_REGS(call->args[0].reg, space)),
                         call->result};
}

/* An empty spec means str(). */
static fo_py_value lower_format(const fo_py_call_site *call) {
    const fo_node *spec = fo_node_at(fo_py_constant_of(call->py, call->args[1]), 1);
    if (!spec) fo_py_refuse(call->py, "the format of a date or time must be a constant");
    return spec && spec->atom.len ? with_strftime_format(call) : lower_str(call);
}

#define DATE_ROWS(type)                                                                            \
    FO_PY_RUNS("@" type ".year(self: " type ") -> int", fo_py_year),                               \
        FO_PY_RUNS("@" type ".month(self: " type ") -> int", fo_py_month),                         \
        FO_PY_RUNS("@" type ".day(self: " type ") -> int", fo_py_day),                             \
        FO_PY_RUNS(type ".weekday(self: " type ") -> int", fo_py_weekday),                         \
        FO_PY_RUNS(type ".isoweekday(self: " type ") -> int", fo_py_isoweekday),                   \
        FO_PY_RUNS(type ".toordinal(self: " type ") -> int", fo_py_ordinal),                       \
        FO_PY_LOWERS(type ".isocalendar(self: " type ") -> tuple", lower_isocalendar)

#define CLOCK_ROWS(type)                                                                           \
    FO_PY_RUNS("@" type ".hour(self: " type ") -> int", fo_py_hour),                               \
        FO_PY_RUNS("@" type ".minute(self: " type ") -> int", fo_py_minute),                       \
        FO_PY_RUNS("@" type ".second(self: " type ") -> int", fo_py_second),                       \
        FO_PY_RUNS("@" type ".microsecond(self: " type ") -> int", fo_py_microsecond)

#define STRFTIME(name, type)                                                                       \
    CHECKED(name "(self: " type ", /, format: str) -> str", fo_py_strftime, with_strftime_format)
#define CLOCK                                                                                      \
    "hour: int|missing, minute: int|missing, second: int|missing, microsecond: int|missing"
#define NEW_DATE "year: int|missing, month: int|missing, day: int|missing"
#define AMOUNT ": int|float|missing"
#define ZONE ": None|static|missing"

// clang-format off
static const fo_py_function functions[] = {
    FO_PY_RUNS("datetime.date(/, year: int, month: int, day: int) -> date", fo_py_date),
    FO_PY_RUNS("datetime.time(/, " CLOCK ") -> time", fo_py_time),
    CHECKED("datetime.datetime(/, year: int, month: int, day: int, " CLOCK ", tzinfo" ZONE ") -> datetime", fo_py_datetime, with_utc),
    FO_PY_RUNS("datetime.timedelta(/, days" AMOUNT ", seconds" AMOUNT ", microseconds" AMOUNT ", milliseconds" AMOUNT ", minutes" AMOUNT ", hours" AMOUNT ", weeks" AMOUNT ") -> timedelta", fo_py_timedelta),
    FO_PY_RUNS("datetime.date.fromordinal(n: int) -> date", fo_py_from_ordinal),
    FO_PY_RUNS("datetime.datetime.combine(day: date|datetime, clock: time) -> datetime", fo_py_combine),

    DATE_ROWS("date"), DATE_ROWS("datetime"), CLOCK_ROWS("datetime"), CLOCK_ROWS("time"),
    FO_PY_RUNS("datetime.date(self: datetime) -> date", fo_py_date_part),
    FO_PY_RUNS("datetime.time(self: datetime) -> time", fo_py_time_part),
    FO_PY_RUNS("date.replace(self: date, /, " NEW_DATE ") -> date", fo_py_replace_date),
    CHECKED("datetime.replace(self: datetime, /, " NEW_DATE ", " CLOCK ", tzinfo" ZONE ") -> datetime", fo_py_replace_datetime, with_utc),
    FO_PY_RUNS("@timedelta.days(self: timedelta) -> int", fo_py_span_days),
    FO_PY_RUNS("@timedelta.seconds(self: timedelta) -> int", fo_py_span_seconds),
    FO_PY_RUNS("@timedelta.microseconds(self: timedelta) -> int", fo_py_microsecond),
    FO_PY_RUNS("timedelta.total_seconds(self: timedelta) -> float", fo_py_total_seconds),
    FO_PY_RUNS("calendar._month_length(year: int, month: int) -> int", fo_py_month_length),

    FO_PY_RUNS("operator.add(a: date, b: timedelta) -> date", fo_py_later),
    FO_PY_RUNS("operator.add(a: datetime, b: timedelta) -> datetime", fo_py_later),
    FO_PY_RUNS("operator.add(a: timedelta, b: timedelta) -> timedelta", fo_py_later),
    FO_PY_RUNS("operator.add(a: timedelta, b: date) -> date", fo_py_later_by),
    FO_PY_RUNS("operator.add(a: timedelta, b: datetime) -> datetime", fo_py_later_by),
    FO_PY_RUNS("operator.sub(a: date, b: timedelta) -> date", fo_py_earlier),
    FO_PY_RUNS("operator.sub(a: datetime, b: timedelta) -> datetime", fo_py_earlier),
    FO_PY_RUNS("operator.sub(a: timedelta, b: timedelta) -> timedelta", fo_py_earlier),
    FO_PY_RUNS("operator.sub(a: date|datetime, b: date|datetime) -> timedelta", fo_py_elapsed),
    FO_PY_RAISES("operator.sub(a: date|datetime|timedelta, b: None) -> raises TypeError"),
    FO_PY_RAISES("operator.sub(a: None, b: date|datetime|timedelta) -> raises TypeError"),
    FO_PY_RAISES("operator.add(a: None, b: timedelta) -> raises TypeError"),
    FO_PY_RUNS("operator.mul(a: timedelta, b: int) -> timedelta", fo_py_span_times),
    FO_PY_RUNS("operator.mul(a: int, b: timedelta) -> timedelta", fo_py_span_times),
    FO_PY_RUNS("operator.truediv(a: timedelta, b: timedelta) -> float", fo_py_span_ratio),
    FO_PY_RUNS("operator.floordiv(a: timedelta, b: timedelta) -> int", fo_py_span_quotient),
    FO_PY_RUNS("operator.neg(x: timedelta) -> timedelta", fo_py_span_negate),
    FO_PY_RUNS("abs(x: timedelta) -> timedelta", fo_py_span_abs),
    FO_PY_RUNS("operator.truth(x: timedelta) -> bool", fo_py_span_truth),

    CHECKED("datetime.datetime.utcfromtimestamp(seconds: int|float) -> datetime", fo_py_utc_from_seconds, with_timestamps),
    CHECKED("datetime.datetime.fromtimestamp(seconds: int|float, /, tz" ZONE ") -> datetime", fo_py_from_timestamp, with_local_zone),
    CHECKED("datetime.date.fromtimestamp(seconds: int) -> date", fo_py_date_from_timestamp, with_local_zone),
    CHECKED("datetime.timestamp(self: datetime) -> float", fo_py_timestamp, with_local_zone),

    CHECKED("datetime.datetime.strptime(text: str, format: str) -> datetime", fo_py_strptime, with_strptime_format),
    FO_PY_RAISES("datetime.datetime.strptime(text: None|int|float, format: any) -> raises TypeError"),
    FO_PY_LOWERS("datetime.datetime.fromisoformat(text: str) -> datetime", lower_from_iso),
    FO_PY_LOWERS("datetime.date.fromisoformat(text: str) -> date", lower_from_iso),
    FO_PY_RAISES("datetime.datetime.fromisoformat(text: None|int|float) -> raises TypeError"),
    FO_PY_RAISES("datetime.date.fromisoformat(text: None|int|float) -> raises TypeError"),
    STRFTIME("date.strftime", "date"), STRFTIME("datetime.strftime", "datetime"), STRFTIME("time.strftime", "time"),
    STRFTIME("datetime.datetime.strftime", "datetime"), STRFTIME("datetime.date.strftime", "date"),
    CHECKED("datetime.isoformat(self: datetime, /, sep: str|missing) -> str", fo_py_isoformat, with_formatting),
    FO_PY_LOWERS("date.isoformat(self: date) -> str", lower_str),
    FO_PY_LOWERS("time.isoformat(self: time) -> str", lower_str),
    FO_PY_LOWERS("str(x: date|datetime|time) -> str", lower_str),
    CHECKED("format(x: date|datetime|time, spec: str) -> str", fo_py_strftime, lower_format),
};
// clang-format on

FO_PY_FAMILY(datetime, "Dates and times", ARITHMETIC, functions);
