/* regex_code.h: the instructions that a pattern becomes. The backtracker runs them, and an
 * automaton is built from them. */
#ifndef FO_RUNTIME_REGEX_CODE_H
#define FO_RUNTIME_REGEX_CODE_H

#include "runtime/regex.h"

/* A slot holds a position. Group `a` has three from 3 * a: its start, its end, and the start of
 * the turn that is under way. Groups are numbered here with the wanted ones first. */
typedef enum fo_regex_op {
    FO_RX_MATCH,
    FO_RX_FAIL,
    FO_RX_CHAR,     /* takes a character of set a */
    FO_RX_SPLIT,    /* goes to a, and failing that to b */
    FO_RX_JUMP,     /* to a */
    FO_RX_ANCHOR,   /* fails unless anchor a holds */
    FO_RX_OPEN,     /* group a */
    FO_RX_CLOSE,    /* group a */
    FO_RX_MARK,     /* notes the position in slot a */
    FO_RX_IF_EMPTY, /* goes to b if the position is that in slot a */
    /* An automaton cannot do the rest. */
    FO_RX_RUN,     /* takes from c down to b characters of set a */
    FO_RX_GRAB,    /* a RUN that gives nothing back */
    FO_RX_BACKREF, /* takes the text of group a, in either ASCII case if b */
    FO_RX_ENTER,   /* notes the position in slot a, and the stack's depth in the next */
    FO_RX_CUT,     /* forgets the choices since that ENTER, and goes back there if b */
    FO_RX_BACK,    /* steps back from b up to c characters */
    FO_RX_ARRIVE,  /* fails unless the position is that in slot a */
} fo_regex_op;

enum { FO_RX_GROUP_SLOTS = 3 };

typedef struct __attribute__((aligned(16))) fo_regex_instruction {
    fo_regex_op op;
    int32_t a, b, c;
} fo_regex_instruction;

/* The UNIX ones know no line terminator but '\n'. */
typedef enum fo_anchor {
    FO_ANCHOR_START,
    FO_ANCHOR_END,
    FO_ANCHOR_LINE_START,
    FO_ANCHOR_LINE_END,
    FO_ANCHOR_LAST_LINE_END,
    FO_ANCHOR_UNIX_LINE_START,
    FO_ANCHOR_AFTER_LF, /* the same, but at the end of the text too, as Python has it */
    FO_ANCHOR_UNIX_LINE_END,
    FO_ANCHOR_UNIX_LAST_LINE_END,
    FO_ANCHOR_BOUNDARY,
    FO_ANCHOR_NO_BOUNDARY,
    FO_ANCHORS,
} fo_anchor;

typedef enum fo_answer { FO_ANSWER_NO, FO_ANSWER_YES, FO_ANSWER_UNKNOWN } fo_answer;

FO_INLINE fo_answer fo_anchor_holds(fo_anchor anchor, fo_side before, fo_side after) {
    const uint32_t edge = 1U << FO_SIDE_EDGE, last_lf = 1U << FO_SIDE_LAST_LF,
                   lf = 1U << FO_SIDE_LF | last_lf, cr = 1U << FO_SIDE_CR | 1U << FO_SIDE_LAST_CR,
                   last = last_lf | 1U << FO_SIDE_LAST_CR | 1U << FO_SIDE_LAST_BREAK,
                   line = lf | cr | last | 1U << FO_SIDE_BREAK;
    uint32_t left = 1U << before, right = 1U << after;
    bool in_crlf = (left & cr) && (right & lf), yes;
    switch (anchor) {
    case FO_ANCHOR_START: yes = left & edge; break;
    case FO_ANCHOR_END: yes = right & edge; break;
    case FO_ANCHOR_LINE_START: yes = (left & (edge | line)) && right != edge && !in_crlf; break;
    case FO_ANCHOR_LINE_END: yes = (right & (edge | line)) && !in_crlf; break;
    case FO_ANCHOR_LAST_LINE_END: yes = (right & (edge | last)) && !in_crlf; break;
    case FO_ANCHOR_UNIX_LINE_START: yes = (left & (edge | lf)) && right != edge; break;
    case FO_ANCHOR_AFTER_LF: yes = left & (edge | lf); break;
    case FO_ANCHOR_UNIX_LINE_END: yes = right & (edge | lf); break;
    case FO_ANCHOR_UNIX_LAST_LINE_END: yes = right & (edge | last_lf); break;
    default:
        if (before == FO_SIDE_FOREIGN || after == FO_SIDE_FOREIGN) return FO_ANSWER_UNKNOWN;
        yes = (before == FO_SIDE_WORD) != (after == FO_SIDE_WORD);
        yes = yes == (anchor == FO_ANCHOR_BOUNDARY);
    }
    return yes ? FO_ANSWER_YES : FO_ANSWER_NO;
}

#endif
