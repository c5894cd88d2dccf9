#include "regex/tree.h"

static int32_t clamp(int64_t width) { return (int32_t)FO_MIN(width, FO_REGEX_UNBOUNDED); }

static void gather_children(fo_regex_node *node) {
    for (const fo_regex_node *child = node->child; child; child = child->sibling) {
        if (node->kind == FO_REGEX_CHOICE && child != node->child) {
            node->min_width = FO_MIN(node->min_width, child->min_width);
            node->max_width = FO_MAX(node->max_width, child->max_width);
        } else {
            node->min_width = clamp((int64_t)node->min_width + child->min_width);
            node->max_width = clamp((int64_t)node->max_width + child->max_width);
        }
        node->branches |= child->branches;
        if (child->first_group == child->end_group) continue;
        if (node->first_group == node->end_group) node->first_group = child->first_group;
        node->end_group = child->end_group;
    }
}

static void measure(fo_regex_node *node) {
    switch (node->kind) {
    case FO_REGEX_SET: node->min_width = node->max_width = 1; break;
    case FO_REGEX_BACKREF: node->max_width = FO_REGEX_UNBOUNDED; break;
    case FO_REGEX_CHOICE: node->branches = true; break;
    case FO_REGEX_REPEAT:
        node->min_width = clamp((int64_t)node->min_width * node->min);
        if (node->max_width != FO_REGEX_UNBOUNDED) {
            node->max_width = clamp((int64_t)node->max_width * node->max);
        }
        node->branches |= node->min != node->max;
        break;
    case FO_REGEX_GROUP:
        node->first_group = node->group;
        node->end_group = FO_MAX(node->end_group, node->group + 1);
        break;
    case FO_REGEX_ATOMIC: node->branches = false; break;
    case FO_REGEX_AHEAD:
    case FO_REGEX_BEHIND:
        node->min_width = node->max_width = 0;
        node->branches = false;
        break;
    case FO_REGEX_ANCHOR:
    case FO_REGEX_SEQUENCE: break;
    }
}

fo_regex_node *fo_regex_node_new(fo_arena *arena, fo_regex_node node) {
    gather_children(&node);
    measure(&node);
    return fo_arena_copy(arena, &node, sizeof node);
}
