#include "compiler/source/arithmetic.h"

int clc_precedence(const clc_token *token) {
    const char *text = clc_spelled(token);
    if (clc_kind(token) != CLC_TOKEN_PUNCTUATOR)
        return 0;
    if (text[1] == '=')
        return strchr("=!", *text) ? 6 : strchr("<>", *text) ? 7 : 0;
    if (text[1]) {
        const bool is_doubled = text[1] == *text && !text[2];
        return !is_doubled ? 0 : *text == '|' ? 1 : *text == '&' ? 2 : strchr("<>", *text) ? 8 : 0;
    }
    switch (*text) {
    case '|': return 3;
    case '^': return 4;
    case '&': return 5;
    case '<':
    case '>': return 7;
    case '+':
    case '-': return 9;
    case '*':
    case '/':
    case '%': return 10;
    default: return 0;
    }
}

bool clc_yields_truth(const char *op) {
    return clc_has_word("== != < > <= >= && ||", op);
}

static bool compare(const char *op, uint64_t left, uint64_t right, bool is_unsigned) {
    const bool less = is_unsigned ? left < right : (int64_t)left < (int64_t)right;
    switch (op[0]) {
    case '&': return left && right;
    case '|': return left || right;
    case '=': return left == right;
    case '!': return left != right;
    default: return left == right ? op[1] == '=' : less == (op[0] == '<');
    }
}

static uint64_t divide(bool remainder, uint64_t left, uint64_t right, bool is_unsigned) {
    if (is_unsigned)
        return remainder ? left % right : left / right;
    if (right == UINT64_MAX) /* the host traps on INT64_MIN / -1 */
        return remainder ? 0 : 0 - left;
    return (uint64_t)(remainder ? (int64_t)left % (int64_t)right : (int64_t)left / (int64_t)right);
}

bool clc_calculate(const char *op, uint64_t left, uint64_t right, bool is_unsigned,
                   uint64_t *result) {
    if (clc_yields_truth(op)) {
        *result = compare(op, left, right, is_unsigned);
        return true;
    }
    const bool negative = !is_unsigned && (int64_t)left < 0;
    switch (op[0]) {
    case '+': *result = left + right; return true;
    case '-': *result = left - right; return true;
    case '*': *result = left * right; return true;
    case '&': *result = left & right; return true;
    case '|': *result = left | right; return true;
    case '^': *result = left ^ right; return true;
    case '<': *result = left << (right & 63); return true;
    case '>': *result = negative ? ~(~left >> (right & 63)) : left >> (right & 63); return true;
    default:
        *result = right ? divide(op[0] == '%', left, right, is_unsigned) : 0;
        return right != 0;
    }
}
