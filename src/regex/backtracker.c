#include "regex/backtracker.h"

#include "runtime/regex_backtracker.h"

static void append_step(fo_buf *out, int32_t first, bool member) {
    uint32_t step = (uint32_t)first << 8 | member;
    fo_buf_append(out, &step, sizeof step);
}

void fo_backtracker_write(const fo_regex_code *code, const fo_prefix *prefix, fo_buf *out) {
    size_t code_size = (size_t)code->count * sizeof *code->instructions;
    fo_bt_program program = {
        .prefix = *prefix,
        .sets = (int32_t)(sizeof program + code_size),
        .wanted = code->wanted,
        .groups = code->groups,
        .slots = code->slots,
        .ascii_only = code->ascii_only,
    };
    fo_buf_append(out, &program, sizeof program);
    fo_buf_append(out, code->instructions, code_size);

    int32_t steps = program.sets + code->sets.count * (int32_t)sizeof(fo_bt_set);
    for (int32_t i = 0; i < code->sets.count; i++) {
        fo_charset members = fo_regex_code_set(code, i);
        fo_bt_set set = {.steps = steps, .step_count = 1 + 2 * (int32_t)members.count};
        for (int32_t c = 0; c < 0x80; c++) {
            set.ascii[c / 32] |= (uint32_t)fo_charset_has(&members, c) << c % 32;
        }
        fo_buf_append(out, &set, sizeof set);
        steps += set.step_count * (int32_t)sizeof(uint32_t);
    }
    for (int32_t i = 0; i < code->sets.count; i++) {
        fo_charset members = fo_regex_code_set(code, i);
        append_step(out, 0, false);
        for (size_t j = 0; j < members.count; j++) {
            append_step(out, members.ranges[j].first, true);
            append_step(out, members.ranges[j].last + 1, false);
        }
    }
}
